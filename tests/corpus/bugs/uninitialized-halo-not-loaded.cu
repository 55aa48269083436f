// The tile has room for a halo, but nobody loads it.
#include "../corpus.cuh"

__global__ void blur(const float* input, float* output) {
  __shared__ float tile[66];
  const int t = threadIdx.x + 1, i = blockIdx.x * 64 + threadIdx.x;
  tile[t] = input[i];
  __syncthreads();
  output[i] = tile[t - 1] + tile[t + 1];  // expect: uninitialized partly-filled "tile["
}

int main() {
  float* output = zeros<float>(128);
  blur<<<2, 64>>>(ramp<float>(128), output);
  return verify(output + 1, 126, [](int i) { return 2 * i + 2; });
}
