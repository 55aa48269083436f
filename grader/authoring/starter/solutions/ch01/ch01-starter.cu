// One thread for each element.

__global__ void scale(const float* input, float* output, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = factor * input[i];
}

extern "C" void solve(const float* input, float* output, float factor, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  scale<<<blocks, threads>>>(input, output, factor, n);
}
