// Divergence removed by handing out the elements differently: each warp gets only one kind.

// One step in the furnace, and one in the yard.
__device__ float heat(float t) {
  return t + 0.01f * (100.0f - t);
}

__device__ float cool(float t) {
  return t - 0.0002f * t * t;
}

__global__ void simulate(const float* before, float* after, int n, int steps) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int warp = thread / 32;
  int lane = thread % 32;
  // Two warps share 64 elements. The first takes the even ones, and the second the odd ones.
  int i = warp / 2 * 64 + 2 * lane + warp % 2;
  if (i >= n) return;

  float t = before[i];
  if (i % 2 == 0) {
    for (int step = 0; step < steps; ++step) t = heat(t);
  } else {
    for (int step = 0; step < steps; ++step) t = cool(t);
  }
  after[i] = t;
}

extern "C" void solve(const float* before, float* after, int n, int steps) {
  // A multiple of 64, so that each block still covers its own stretch of the array.
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  simulate<<<blocks, threads>>>(before, after, n, steps);
}
