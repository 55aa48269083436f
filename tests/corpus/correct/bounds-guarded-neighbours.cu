// Every index outside the arrays is computed, but guarded, in ways that invite early loads.
#include "../corpus.cuh"

__constant__ int weights[3] = {1, 2, 1};
__device__ int calls;

__global__ void smooth(const int* __restrict__ input, int* __restrict__ output, int n) {
  __shared__ int tile[32];
  const int t = threadIdx.x, i = blockIdx.x * 32 + t;
  tile[t] = i < n ? input[i] : 0;
  __syncthreads();
  int sum = 0;
  for (int k = -2; k <= 2; ++k) {
    const int weight = k >= -1 && k <= 1 ? weights[k + 1] : 0;
    const bool in_tile = t + k >= 0 && t + k < 32;
    sum += weight * (in_tile ? tile[t + k] : i + k >= 0 && i + k < n ? input[i + k] : 0);
  }
  if (i < n) output[i] = sum + calls;
}

int main() {
  int* output = zeros<int>(50);
  smooth<<<2, 32>>>(ramp<int>(50), output, 50);
  return verify(output + 1, 48, [](int i) { return 4 * i + 4; });
}
