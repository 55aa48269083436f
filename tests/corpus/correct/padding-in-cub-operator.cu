// CUB applies the student's operator, which branches, to the unused end of a tile.
#include <cub/block/block_scan.cuh>

#include "../corpus.cuh"

struct Larger {
  __device__ float operator()(float a, float b) const {
    if (a > b) return a;
    return b;
  }
};

__global__ void running_maximum(const float* input, float* output, int n) {
  using Scan = cub::BlockScan<float, 64>;
  __shared__ Scan::TempStorage storage;
  float value;
  if (threadIdx.x < n) value = input[threadIdx.x];
  Scan(storage).InclusiveScan(value, value, Larger{});
  if (threadIdx.x < n) output[threadIdx.x] = value;
}

int main() {
  float* output = zeros<float>(40);
  running_maximum<<<1, 64>>>(ramp<float>(40), output, 40);
  return verify(output, 40, [](int i) { return i; });
}
