// The sum of up to 2,048 floats in one block, with the partial sums in shared memory.

constexpr int MAX_THREADS = 1024;

__global__ void reduce(const float* input, float* output) {
  __shared__ float sums[MAX_THREADS];
  int t = threadIdx.x;

  // The first round happens on the way in.
  sums[t] = input[t] + input[t + blockDim.x];

  for (int stride = blockDim.x / 2; stride >= 1; stride /= 2) {
    __syncthreads();  // This round reads what the last one wrote.
    if (t < stride) sums[t] += sums[t + stride];
  }
  // Thread 0 made the last addition itself, so it need not wait for it.
  if (t == 0) *output = sums[0];
}

extern "C" void solve(const float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
