// Convolution in one dimension. The lesson is in ch07-conv-1d.md, beside this file.

__global__ void convolve(const float* input, const float* filter, float* output, int n,
                         int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // TODO: Add up the weighted elements around element i, without reading any ghost cell.

  // TODO: Store the sum.
}

extern "C" void solve(const float* input, const float* filter, float* output, int n, int radius) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  convolve<<<blocks, threads>>>(input, filter, output, n, radius);
}
