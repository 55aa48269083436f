// The sum of an array. One warp finishes each block's tree, with no need for lockstep.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int ELEMENTS_PER_THREAD = 16;

// The first warp sums the last 64 values, and its lane 0 gets the result. Each shuffle waits for
// all lanes, and nothing is written to shared memory, so there is nothing left to race on.
__device__ float finish(const float* sums, int t) {
  float sum = sums[t] + sums[t + WARP];
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  }
  return sum;
}

__global__ void reduce(const float* input, float* output, int n) {
  __shared__ float sums[THREADS];
  int t = threadIdx.x;

  float sum = 0.0f;
  for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) sum += input[i];
  sums[t] = sum;
  __syncthreads();

  for (int stride = THREADS / 2; stride > WARP; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];
    __syncthreads();
  }

  if (t < WARP) sum = finish(sums, t);
  if (t == 0) atomicAdd(output, sum);
}

extern "C" void solve(const float* input, float* output, int n) {
  cudaMemsetAsync(output, 0, sizeof(float));
  int per_block = ELEMENTS_PER_THREAD * THREADS;
  reduce<<<(n + per_block - 1) / per_block, THREADS>>>(input, output, n);
}
