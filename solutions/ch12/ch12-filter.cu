// A stable filter in one pass. A block holds its tile in registers, counts what it will keep, finds
// its start by looking back at the blocks before it, and stores.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;
constexpr int PER_THREAD = 32;
constexpr int PER_WARP = WARP * PER_THREAD;
constexpr int TILE = WARPS * PER_WARP;
constexpr unsigned ALL_LANES = 0xffffffff;

// A tile's status is 0 until it publishes a count. The count shares its word with the flag that
// says what it is, so nobody can see one without the other, and no fence is needed.
constexpr unsigned OWN_COUNT = 1u << 30;    // of this tile alone
constexpr unsigned TOTAL_COUNT = 1u << 31;  // of this tile and all before it
constexpr unsigned COUNT_BITS = OWN_COUNT - 1;

// Accesses to one cache line take turns, and hundreds of warps are polling. So each word that
// blocks share has a line to itself.
struct __align__(128) Line {
  unsigned word;
};

// Every lane ends up with the sum.
__device__ int warp_sum(int value) {
  for (int flip = WARP / 2; flip > 0; flip /= 2) value += __shfl_xor_sync(ALL_LANES, value, flip);
  return value;
}

// A whole warp calls this, and inspects 32 tiles at a time. It returns the count of all the
// earlier tiles.
__device__ int look_back(volatile Line* status, int tile, int own_count, int lane) {
  if (lane == 0) status[tile].word = OWN_COUNT | own_count;

  int before = 0;
  unsigned totals = 0;
  for (int earlier = tile - 1 - lane; totals == 0; earlier -= WARP) {
    unsigned word = earlier >= 0 ? 0 : TOTAL_COUNT;  // Before tile 0, the total is 0.
    do {
      if (word == 0) word = status[earlier].word;
    } while (__any_sync(ALL_LANES, word == 0));

    // The nearest total stands for everything behind it.
    totals = __ballot_sync(ALL_LANES, word & TOTAL_COUNT);
    bool is_needed = totals == 0 || lane < __ffs(totals);
    before += warp_sum(is_needed ? word & COUNT_BITS : 0);
  }

  if (lane == 0) status[tile].word = TOTAL_COUNT | (before + own_count);
  return before;
}

__global__ void __launch_bounds__(THREADS, 4)
    filter(const int* __restrict__ input, int* __restrict__ output, int* count, int n,
           int threshold, Line* ticket, Line* status) {
  __shared__ int warp_counts[WARPS];
  __shared__ int tile;
  __shared__ int tile_start;
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  // Tiles go to blocks in the order in which they start, so none waits for one that is not running.
  if (threadIdx.x == 0) tile = atomicAdd(&ticket->word, 1);
  __syncthreads();

  // All the loads go out before any is needed. Past the end, threshold is a value that is dropped.
  int first = tile * TILE + warp * PER_WARP + lane;
  int values[PER_THREAD];
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) {
    int i = first + round * WARP;
    values[round] = i < n ? input[i] : threshold;
  }

  // Later tiles wait for the count, so it comes first and the ranking after.
  int kept = 0;
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) kept += values[round] > threshold;
  kept = warp_sum(kept);
  if (lane == 0) warp_counts[warp] = kept;
  __syncthreads();  // The warps' counts are all in.

  if (warp == 0) {
    int own_count = warp_sum(lane < WARPS ? warp_counts[lane] : 0);
    int before = look_back(status, tile, own_count, lane);
    if (lane == 0) tile_start = before;
    if (lane == 0 && tile == gridDim.x - 1) *count = before + own_count;
  }
  __syncthreads();  // The tile's start is known.

  // The lanes that keep a value store side by side.
  int start = tile_start + warp_sum(lane < warp ? warp_counts[lane] : 0);
  unsigned lower_lanes = (1u << lane) - 1;
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) {
    bool keep = values[round] > threshold;
    unsigned votes = __ballot_sync(ALL_LANES, keep);
    if (keep) output[start + __popc(votes & lower_lanes)] = values[round];
    start += __popc(votes);
  }
}

extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  int tiles = (n + TILE - 1) / TILE;

  // The ticket counter, and then each tile's status.
  Line* scratch;
  size_t bytes = (1 + tiles) * sizeof(Line);
  cudaMallocAsync(&scratch, bytes, 0);
  cudaMemsetAsync(scratch, 0, bytes);

  filter<<<tiles, THREADS>>>(input, output, count, n, threshold, scratch, scratch + 1);
  cudaFreeAsync(scratch, 0);
}
