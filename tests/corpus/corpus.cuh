// Host-side chores of the corpus's programs, so that each shows little but its kernel.
#pragma once

#include <cstdio>
#include <cstdlib>

// A new device array in which element i is value(i).
template <class T, class Function>
T* upload(int count, Function value) {
  T* host = static_cast<T*>(malloc(count * sizeof(T)));
  for (int i = 0; i < count; ++i) host[i] = static_cast<T>(value(i));
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  free(host);
  return device;
}

template <class T>
T* zeros(int count) {
  return upload<T>(count, [](int) { return 0; });
}

// 0, 1, 2, ...
template <class T>
T* ramp(int count) {
  return upload<T>(count, [](int i) { return i; });
}

// Says whether element i of a device array is expected(i), as an exit status.
template <class T, class Function>
int verify(const T* device, int count, Function expected) {
  T* host = static_cast<T*>(malloc(count * sizeof(T)));
  const cudaError_t status = cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost);
  int wrong = status == cudaSuccess ? 0 : count;
  for (int i = 0; i < count && status == cudaSuccess; ++i) {
    wrong += host[i] == static_cast<T>(expected(i)) ? 0 : 1;
  }
  free(host);
  printf("%d of %d wrong\n", wrong, count);
  return wrong == 0 ? 0 : 1;
}

// Likewise for a single value.
template <class T>
int verify_value(const T* device, double expected) {
  return verify(device, 1, [=](int) { return expected; });
}
