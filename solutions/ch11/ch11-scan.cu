// An inclusive scan in one pass. A block holds its tile in registers, and learns the sum of all
// earlier tiles by decoupled look-back.

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
// A warp takes ROWS rows, one after the other. In a row, each lane has four neighbouring floats.
constexpr int ROWS = 8;
constexpr int ROW = 4 * WARP;
constexpr int TILE = WARPS * ROWS * ROW;
constexpr int MAX_TILES = (1 << 26) / TILE + 1;

// The state is in the upper half and the sum in the lower, so one store delivers both.
using Status = unsigned long long;
constexpr Status EMPTY = 0;
constexpr Status TOTAL = 1ull << 32;
constexpr Status PREFIX = 2ull << 32;

// Accesses to one cache line take turns, and hundreds of warps are polling. So each status has a
// line to itself.
struct __align__(128) Line {
  volatile Status status;
};

__device__ Line lines[MAX_TILES];
__device__ int next_ticket;

__global__ void reset(int tiles) {
  int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile < tiles) lines[tile].status = EMPTY;
  if (tile == 0) next_ticket = 0;
}

// Each lane gets the sum of the values up to and including its own.
__device__ float warp_scan(float value, int lane) {
  for (int offset = 1; offset < WARP; offset *= 2) {
    float earlier = __shfl_up_sync(ALL_LANES, value, offset);
    if (lane >= offset) value += earlier;
  }
  return value;
}

__device__ float from_last_lane(float value) {
  return __shfl_sync(ALL_LANES, value, WARP - 1);
}

// One warp calls this. It publishes the tile's sums, and returns the sum of all earlier tiles.
__device__ float look_back(int tile, float total, int lane) {
  if (lane == 0) lines[tile].status = TOTAL | __float_as_uint(total);

  float before = 0.0f;
  unsigned prefixes = 0;
  for (int other = tile - 1 - lane; prefixes == 0; other -= WARP) {
    Status status = other >= 0 ? EMPTY : PREFIX;  // Before tile 0 the sum is zero.
    do {
      if (status == EMPTY) status = lines[other].status;
    } while (__any_sync(ALL_LANES, status == EMPTY));

    // The nearest prefix already includes everything behind it.
    prefixes = __ballot_sync(ALL_LANES, status >= PREFIX);
    bool needed = prefixes == 0 || lane < __ffs(prefixes);
    float sum = needed ? __uint_as_float(static_cast<unsigned>(status)) : 0.0f;
    before += from_last_lane(warp_scan(sum, lane));
  }

  if (lane == 0) lines[tile].status = PREFIX | __float_as_uint(before + total);
  return before;
}

__device__ float4 load_padded(const float* input, int i, int n) {
  return {i < n ? input[i] : 0.0f, i + 1 < n ? input[i + 1] : 0.0f, i + 2 < n ? input[i + 2] : 0.0f,
          i + 3 < n ? input[i + 3] : 0.0f};
}

__device__ void store_clipped(float* output, int i, int n, float4 quad) {
  if (i < n) output[i] = quad.x;
  if (i + 1 < n) output[i + 1] = quad.y;
  if (i + 2 < n) output[i + 2] = quad.z;
  if (i + 3 < n) output[i + 3] = quad.w;
}

__device__ float4 plus(float4 quad, float offset) {
  return {quad.x + offset, quad.y + offset, quad.z + offset, quad.w + offset};
}

// Scans a warp's rows in place, and returns their total.
__device__ float scan_rows(float4 (&quads)[ROWS], int lane) {
  float total = 0.0f;
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    float4 quad = quads[row];
    quad.y += quad.x;
    quad.z += quad.y;
    quad.w += quad.z;
    float through_lane = warp_scan(quad.w, lane);
    quads[row] = plus(quad, total + (through_lane - quad.w));
    total += from_last_lane(through_lane);
  }
  return total;
}

__global__ void __launch_bounds__(THREADS)
    scan(const float* __restrict__ input, float* __restrict__ output, int n) {
  __shared__ int tile;
  __shared__ float warp_totals[WARPS];
  __shared__ float warp_offsets[WARPS];
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  // Tiles go to blocks in the order in which they start, so nobody waits for a block that has not.
  if (threadIdx.x == 0) tile = atomicAdd(&next_ticket, 1);
  __syncthreads();
  int first = tile * TILE + warp * ROWS * ROW + 4 * lane;
  bool is_whole = (tile + 1) * TILE <= n;

  // All the loads are under way before the first one is needed.
  float4 quads[ROWS];
  if (is_whole) {
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      quads[row] = *reinterpret_cast<const float4*>(input + first + row * ROW);
    }
  } else {
#pragma unroll
    for (int row = 0; row < ROWS; ++row) quads[row] = load_padded(input, first + row * ROW, n);
  }

  float total = scan_rows(quads, lane);
  if (lane == 0) warp_totals[warp] = total;
  __syncthreads();

  if (warp == 0) {
    float own = lane < WARPS ? warp_totals[lane] : 0.0f;
    float through_warp = warp_scan(own, lane);
    float before_tile = look_back(tile, from_last_lane(through_warp), lane);
    if (lane < WARPS) warp_offsets[lane] = before_tile + (through_warp - own);
  }
  __syncthreads();

#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    float4 quad = plus(quads[row], warp_offsets[warp]);
    if (is_whole) {
      *reinterpret_cast<float4*>(output + first + row * ROW) = quad;
    } else {
      store_clipped(output, first + row * ROW, n, quad);
    }
  }
}

extern "C" void solve(const float* input, float* output, int n) {
  int tiles = (n + TILE - 1) / TILE;
  reset<<<(tiles + THREADS - 1) / THREADS, THREADS>>>(tiles);
  scan<<<tiles, THREADS>>>(input, output, n);
}
