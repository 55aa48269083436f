// A grid of fixed size. The lesson is in ch02-grid-stride.md, beside this file.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // TODO: This reaches only as many elements as there are threads. Make it reach all n.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 512;
  int blocks = 128;
  vector_add<<<blocks, threads>>>(a, b, c, n);
}
