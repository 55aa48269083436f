// The sum of an array. The lesson is in ch10-fix-lockstep.md, beside this file.
// TODO: This usually gives the right sum, but CUDA does not promise that it will. Mend it.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int ELEMENTS_PER_THREAD = 16;

// The first warp sums the last 64 values, and its lane 0 gets the result.
__device__ float finish(volatile float* sums, int t) {
  sums[t] = sums[t] + sums[t + 32];
  sums[t] = sums[t] + sums[t + 16];
  sums[t] = sums[t] + sums[t + 8];
  sums[t] = sums[t] + sums[t + 4];
  sums[t] = sums[t] + sums[t + 2];
  sums[t] = sums[t] + sums[t + 1];
  return sums[t];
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
