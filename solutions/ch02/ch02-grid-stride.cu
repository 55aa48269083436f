// Vector addition with a grid-stride loop: any grid covers any array.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // In each round the grid takes one unbroken stretch of the array, as long as it has threads.
  int stride = gridDim.x * blockDim.x;

  // The loop's condition is the bounds check too.
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 512;
  int blocks = 128;
  vector_add<<<blocks, threads>>>(a, b, c, n);
}
