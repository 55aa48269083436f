// An inclusive scan of any length: scan the tiles, scan their totals, and add those to the tiles.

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

// A thread reads and writes only its own element, so input and output may be the same array.
__global__ void scan_tiles(const float* input, float* output, float* totals, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  float sum = block_scan(i < n ? input[i] : 0.0f);
  if (i < n) output[i] = sum;
  if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

// totals[b] is by now the sum of tiles 0 to b.
__global__ void add_offsets(float* output, const float* totals, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (blockIdx.x > 0 && i < n) output[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* input, float* output, int n) {
  int tiles = (n + THREADS - 1) / THREADS;
  float* totals = nullptr;
  cudaMalloc(&totals, tiles * sizeof(float));

  scan_tiles<<<tiles, THREADS>>>(input, output, totals, n);
  if (tiles > 1) {
    solve(totals, totals, tiles);  // The same problem, 1,024 times smaller.
    add_offsets<<<tiles, THREADS>>>(output, totals, n);
  }
  cudaFree(totals);
}
