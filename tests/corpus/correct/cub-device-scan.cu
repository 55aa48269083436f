// CUB's own look-back scan, between two kernels of the student's.
#include <cub/device/device_scan.cuh>

#include "../corpus.cuh"

__global__ void add_one(int* data) {
  ++data[blockIdx.x * blockDim.x + threadIdx.x];
}

int main() {
  const int n = 8192;
  int* data = zeros<int>(n);
  size_t bytes = 0;
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, data, data, n);
  add_one<<<n / 256, 256>>>(data);
  cub::DeviceScan::ExclusiveSum(zeros<char>(bytes), bytes, data, data, n);
  add_one<<<n / 256, 256>>>(data);
  return verify(data, n, [](int i) { return i + 1; });
}
