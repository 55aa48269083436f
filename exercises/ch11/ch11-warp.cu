// An inclusive scan with warp shuffles. The lesson is in ch11-warp.md, beside this file.

constexpr int THREADS = 1024;
constexpr int WARP = 32;

// All 32 lanes call this together. Each gets the sum of the values up to and including its own.
__device__ float warp_scan(float value) {
  // TODO: Scan the warp with shuffles.
  return value;
}

// The same for all the threads of the block.
__device__ float block_scan(float value) {
  // TODO: Scan each warp, scan the warps' totals, and add each warp's offset.
  return value;
}

__global__ void scan(const float* input, float* output, int n) {
  int i = threadIdx.x;
  float sum = block_scan(i < n ? input[i] : 0.0f);
  if (i < n) output[i] = sum;
}

// input and output are device pointers.
extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, THREADS>>>(input, output, n);
}
