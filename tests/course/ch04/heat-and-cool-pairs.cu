__global__ void simulate(const float* before, float* after, int n, int steps) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  float heated = before[i];
  float cooled = before[min(i + 1, n - 1)];
  for (int step = 0; step < steps; ++step) {
    heated = 0.99f * heated + 1;
    cooled *= 1 - 0.0002f * cooled;
  }
  after[i] = heated;
  if (i + 1 < n) after[i + 1] = cooled;
}

extern "C" void solve(const float* before, float* after, int n, int steps) {
  simulate<<<n / 256 + 1, 128>>>(before, after, n, steps);
}
