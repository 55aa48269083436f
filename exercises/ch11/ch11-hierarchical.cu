// An inclusive scan of any length. The lesson is in ch11-hierarchical.md, beside this file.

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

// TODO: Write a kernel that scans each tile of THREADS elements, and stores each tile's total.

// TODO: Write a kernel that adds each tile's offset to its elements.

// input and output are device pointers.
extern "C" void solve(const float* input, float* output, int n) {
  // TODO: Scan the tiles, scan their totals however many there are, and add the offsets.
}
