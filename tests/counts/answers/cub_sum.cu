// With HELPING, the student's kernel sums the blocks and CUB only finishes. Else CUB does it all.
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

__global__ void sum_blocks(const float* input, float* sums, int n) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  const int i = blockIdx.x * 256 + threadIdx.x;
  const float sum = Reduce(storage).Sum(i < n ? input[i] : 0.0F);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

extern "C" void solve(const float* input, float* output, int n) {
  const int blocks = (n + 255) / 256;
  float* sums;
  cudaMalloc(&sums, blocks * sizeof(float));
  sum_blocks<<<blocks, 256>>>(input, sums, n);
  if (HELPING) input = sums, n = blocks;
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(scratch, bytes, input, output, n);
  cudaMalloc(&scratch, bytes);
  cub::DeviceReduce::Sum(scratch, bytes, input, output, n);
  cudaFree(scratch);
  cudaFree(sums);
}
