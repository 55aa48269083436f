// Fill the device. The lesson is in ch04-occupancy.md, beside this file.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 32;  // TODO: Choose a block size that can fill an SM.

  // TODO: Ask how many SMs there are, and how many of these blocks fit on each.

  int blocks = 1;  // TODO: Launch one wave.
  vector_add<<<blocks, threads>>>(a, b, c, n);
}
