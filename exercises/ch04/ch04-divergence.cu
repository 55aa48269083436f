// Keep the warp together. The lesson is in ch04-divergence.md, beside this file.

// One step in the furnace, and one in the yard.
__device__ float heat(float t) {
  return t + 0.01f * (100.0f - t);
}

__device__ float cool(float t) {
  return t - 0.0002f * t * t;
}

__global__ void simulate(const float* before, float* after, int n, int steps) {
  // TODO: Hand out the elements so that the lanes of a warp all take the same branch.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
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
  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  simulate<<<blocks, threads>>>(before, after, n, steps);
}
