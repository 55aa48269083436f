#include <cub/device/device_reduce.cuh>

extern "C" void solve(const float* input, float* output, int n) {
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, input, output, n);
  void* scratch = nullptr;
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceReduce::Sum(scratch, bytes, input, output, n);
  cudaFreeAsync(scratch, 0);
}
