// A two-dimensional tile and a filter are walked as flat arrays, and read with vector loads.
#include "../corpus.cuh"

__constant__ float filter[3][3];

__global__ void convolve(const float* input, float* output) {
  __shared__ __align__(16) float tile[6][6];
  __shared__ __align__(16) float three[3];
  for (int k = threadIdx.x; k < 9; k += blockDim.x) {
    reinterpret_cast<float4*>(tile)[k] = reinterpret_cast<const float4*>(input)[k];
  }
  if (threadIdx.x < 3) three[threadIdx.x] = 1;
  __syncthreads();
  float sum = three[0] + three[1] + three[2];
  for (int k = 0; k < 9; ++k) {
    sum += (&filter[0][0])[k] * tile[threadIdx.x / 4 + k / 3][threadIdx.x % 4 + k % 3];
  }
  output[threadIdx.x] = sum;
}

int main() {
  const float weights[9] = {0, 0, 0, 0, 1, 0, 0, 0, 0};
  cudaMemcpyToSymbol(filter, weights, sizeof(weights));
  float* output = zeros<float>(16);
  convolve<<<1, 16>>>(ramp<float>(36), output);
  return verify(output, 16, [](int i) { return 3 + (i / 4 + 1) * 6 + i % 4 + 1; });
}
