#pragma once

const char* greeting();
void mark_elsewhere(int* out);

inline void release(int* values) {
  cudaFree(values);
}
