// An inclusive scan of up to 1,024 floats: first within each warp, then across the warps.

constexpr int THREADS = 1024;
constexpr int WARP = 32;

// Each lane gets the sum of the values up to and including its own.
__device__ float warp_scan(float value) {
  int lane = threadIdx.x % WARP;
  for (int offset = 1; offset < WARP; offset *= 2) {
    float earlier = __shfl_up_sync(0xffffffff, value, offset);
    if (lane >= offset) value += earlier;
  }
  return value;
}

// The same for the whole block, which has exactly as many warps as a warp has lanes.
__device__ float block_scan(float value) {
  __shared__ float warp_totals[THREADS / WARP];
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  value = warp_scan(value);
  if (lane == WARP - 1) warp_totals[warp] = value;
  __syncthreads();  // The totals are stored.

  if (warp == 0) warp_totals[lane] = warp_scan(warp_totals[lane]);
  __syncthreads();  // The totals are scanned.

  if (warp > 0) value += warp_totals[warp - 1];
  return value;
}

__global__ void scan(const float* input, float* output, int n) {
  int i = threadIdx.x;
  float sum = block_scan(i < n ? input[i] : 0.0f);
  if (i < n) output[i] = sum;
}

extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, THREADS>>>(input, output, n);
}
