// A work-efficient inclusive scan. The lesson is in ch11-brent-kung.md, beside this file.

constexpr int SIZE = 1024;
constexpr int THREADS = SIZE / 2;

__global__ void scan(const float* input, float* output, int n) {
  __shared__ float sums[SIZE];
  for (int i = threadIdx.x; i < SIZE; i += THREADS) sums[i] = i < n ? input[i] : 0.0f;

  // TODO: Go up: sum groups of 2, 4, 8 and more elements, each into its last element.

  // TODO: Go down: hand the finished sums on to the right.

  // TODO: Put a barrier wherever a thread needs what another has written.

  for (int i = threadIdx.x; i < n; i += THREADS) output[i] = sums[i];
}

// input and output are device pointers.
extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, THREADS>>>(input, output, n);
}
