// An inclusive scan of up to 1,024 floats, with one tree to gather sums and one to hand them on.

constexpr int SIZE = 1024;
constexpr int THREADS = SIZE / 2;

// The last element of this thread's group, when a group has 2 * stride elements.
__device__ int group_end(int stride) {
  return (threadIdx.x + 1) * 2 * stride - 1;
}

__global__ void scan(const float* input, float* output, int n) {
  __shared__ float sums[SIZE];
  for (int i = threadIdx.x; i < SIZE; i += THREADS) sums[i] = i < n ? input[i] : 0.0f;

  // Up: each group's end gets the sum of its group.
  for (int stride = 1; stride < SIZE; stride *= 2) {
    __syncthreads();
    int end = group_end(stride);
    if (end < SIZE) sums[end] += sums[end - stride];
  }

  // Down: each group's end is finished, and finishes the middle of the next group.
  for (int stride = SIZE / 4; stride >= 1; stride /= 2) {
    __syncthreads();
    int end = group_end(stride);
    if (end + stride < SIZE) sums[end + stride] += sums[end];
  }
  __syncthreads();  // A thread stores sums that others finished.

  for (int i = threadIdx.x; i < n; i += THREADS) output[i] = sums[i];
}

extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, THREADS>>>(input, output, n);
}
