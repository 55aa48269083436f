// Convolution in one dimension, with a thread for each output.

__global__ void convolve(const float* input, const float* filter, float* output, int n,
                         int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float sum = 0.0f;
  for (int j = 0; j <= 2 * radius; ++j) {
    int source = i - radius + j;
    // A ghost cell would add zero, so it is simply left out.
    if (source >= 0 && source < n) sum += filter[j] * input[source];
  }
  output[i] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int n, int radius) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  convolve<<<blocks, threads>>>(input, filter, output, n, radius);
}
