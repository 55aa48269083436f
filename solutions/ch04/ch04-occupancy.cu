// A grid of exactly one wave: as many blocks as this device runs at once.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  // An SM holds 1,024, 1,536 or 2,048 threads, and 256 divides them all.
  int threads = 256;

  int device = 0;
  int sms = 0;
  int blocks_per_sm = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, vector_add, threads, 0);

  // A short array cannot keep a whole wave busy.
  int blocks = min(sms * blocks_per_sm, (n + threads - 1) / threads);
  vector_add<<<blocks, threads>>>(a, b, c, n);
}
