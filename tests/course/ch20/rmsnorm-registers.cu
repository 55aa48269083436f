__global__ void normalise(float* state, const float* update, const float* gain, float* output,
                          int width) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  float kept[16];
  float squares = 0;
#pragma unroll
  for (int j = 0; j < 16; ++j) {
    const int column = j * blockDim.x + threadIdx.x;
    if (column >= width) break;
    const int i = blockIdx.x * width + column;
    kept[j] = state[i] += update[i];
    squares += kept[j] * kept[j] / width;
  }
  atomicAdd(&total, squares);
  __syncthreads();
  const float root = sqrtf(total + 1e-5f);
#pragma unroll
  for (int j = 0; j < 16; ++j) {
    const int column = j * blockDim.x + threadIdx.x;
    if (column >= width) break;
    output[blockIdx.x * width + column] = gain[column] * kept[j] / root;
  }
}

extern "C" void solve(float* state, const float* update, const float* gain, float* output,
                      int tokens, int width) {
  normalise<<<tokens, (width + 15) / 16>>>(state, update, gain, output, width);
}
