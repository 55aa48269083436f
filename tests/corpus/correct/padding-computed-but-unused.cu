// Spare threads load gaps of the tile and compute with them, but store nothing.
#include "../corpus.cuh"

__global__ void waves(const float* input, float* output, int n) {
  __shared__ float tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) tile[threadIdx.x] = input[i];
  __syncthreads();
  const float x = tile[threadIdx.x];
  const float y = sinf(x) + powf(2, x) / sqrtf(1 + fmaxf(x, 0)) + max(int(x), 0) + erff(x);
  if (i < n) output[i] = y;
}

int main() {
  float* output = zeros<float>(100);
  waves<<<2, 64>>>(zeros<float>(100), output, 100);
  return verify(output, 100, [](int) { return 1; });
}
