#pragma once

#include <cstdio>

// Prints a call, what it returned, and what it left as the last error.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
// Prints a launch and the error that it left.
#define LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

inline void show(const char* call, cudaError_t result) {
  std::printf("%s -> %s, last %s\n", call, cudaGetErrorName(result),
              cudaGetErrorName(cudaGetLastError()));
  std::fflush(stdout);
}
