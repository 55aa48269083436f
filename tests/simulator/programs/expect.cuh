// For programs that check themselves. Each prints "passed" and the number of its checks.
#pragma once

#include <cstdio>
#include <cstdlib>

inline int checks_made = 0;

#define EXPECT(condition)                                                           \
  do {                                                                              \
    const cudaError_t status = cudaDeviceSynchronize();                             \
    if (status != cudaSuccess || !(condition)) {                                    \
      printf("line %d: %s (%s)\n", __LINE__, #condition, cudaGetErrorName(status)); \
      exit(1);                                                                      \
    }                                                                               \
    ++checks_made;                                                                  \
  } while (false)

/// Zeroed memory that both sides can use.
template <class T>
struct Array {
  explicit Array(size_t count) {
    cudaMallocManaged(&data, count * sizeof(T));
    cudaMemset(data, 0, count * sizeof(T));
    cudaDeviceSynchronize();
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }
  operator T*() const { return data; }

  T* data = nullptr;
};

/// Whether `holds(i)` for each i below `count`.
template <class Test>
bool for_all(int count, Test holds) {
  for (int i = 0; i < count; ++i) {
    if (!holds(i)) return false;
  }
  return true;
}

inline int passed() {
  printf("passed %d\n", checks_made);
  return 0;
}
