// Vector addition with vector loads. The lesson is in ch06-vector-loads.md, beside this file.

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: Add four elements, with one load from each input and one store.
  if (i < n) c[i] = a[i] + b[i];

  // TODO: Add the elements that do not make up a whole four.
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 256;
  int blocks = (n + threads - 1) / threads;  // TODO: How many elements does a block cover now?
  add<<<blocks, threads>>>(a, b, c, n);
}
