// Radix sort with 8-bit digits. One kernel counts the digits of all four passes. In each pass a
// block sorts its tile by digit in shared memory, and looks back to find where each bucket goes.

constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int PASSES = 32 / BITS;
constexpr int THREADS = DIGITS;  // thread d looks after digit d
constexpr int WARP = 32;
constexpr int WARPS = THREADS / WARP;
constexpr int PER_THREAD = 24;
constexpr int TILE = THREADS * PER_THREAD;
constexpr int MAX_COUNTING_BLOCKS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

// A status word is 0 until a count is published in it, together with one of these flags.
constexpr unsigned OWN_COUNT = 1u << 30;   // this tile's keys with the digit
constexpr unsigned BUCKET_END = 1u << 31;  // the place after the last of them in the output
constexpr unsigned COUNT_BITS = OWN_COUNT - 1;

__device__ unsigned digit_of(unsigned key, int pass) {
  return (key >> (BITS * pass)) % DIGITS;
}

// totals[pass * DIGITS + d] becomes the number of keys whose digit in that pass is d.
__global__ void count_digits(const unsigned* __restrict__ keys, int* totals, int n) {
  __shared__ int counts[PASSES][DIGITS];
  for (int pass = 0; pass < PASSES; ++pass) counts[pass][threadIdx.x] = 0;
  __syncthreads();

  auto count = [&](unsigned key) {
    for (int pass = 0; pass < PASSES; ++pass) atomicAdd(&counts[pass][digit_of(key, pass)], 1);
  };
  int first = blockIdx.x * THREADS + threadIdx.x;
  for (int i = first; i < n / 4; i += gridDim.x * THREADS) {
    uint4 quad = reinterpret_cast<const uint4*>(keys)[i];
    count(quad.x);
    count(quad.y);
    count(quad.z);
    count(quad.w);
  }
  if (first < n % 4) count(keys[n - 1 - first]);
  __syncthreads();

  for (int pass = 0; pass < PASSES; ++pass) {
    atomicAdd(&totals[pass * DIGITS + threadIdx.x], counts[pass][threadIdx.x]);
  }
}

// The sum of the values of the block's earlier threads. warp_sums is shared, and good for one call.
__device__ int sum_before(int value, int* warp_sums) {
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;
  int sum = value;
  for (int offset = 1; offset < WARP; offset *= 2) {
    int lower = __shfl_up_sync(ALL_LANES, sum, offset);
    if (lane >= offset) sum += lower;
  }
  if (lane == WARP - 1) warp_sums[warp] = sum;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) sum += warp_sums[earlier];
  return sum - value;
}

// The lanes of this warp that have the same digit as this one.
__device__ unsigned lanes_with(unsigned digit) {
  unsigned lanes = ALL_LANES;
#pragma unroll
  for (int bit = 0; bit < BITS; ++bit) {
    bool is_set = digit & (1u << bit);
    unsigned votes = __ballot_sync(ALL_LANES, is_set);
    lanes &= is_set ? votes : ~votes;
  }
  return lanes;
}

// Where the earlier tiles' keys with this thread's digit end. Tile 0 always publishes a BUCKET_END.
__device__ int look_back(const volatile unsigned* own_status) {
  int place = 0;
  unsigned word = 0;
  for (const volatile unsigned* earlier = own_status; !(word & BUCKET_END);) {
    earlier -= DIGITS;
    do {
      word = *earlier;
    } while (word == 0);
    place += word & COUNT_BITS;
  }
  return place;
}

__global__ void __launch_bounds__(THREADS, 4)
    sort_pass(const unsigned* __restrict__ from, unsigned* __restrict__ to, int n, int pass,
              const int* totals, int* ticket, unsigned* status) {
  __shared__ unsigned sorted[TILE];
  __shared__ int places[WARPS][DIGITS];  // first each warp's counts, then its next places in sorted
  __shared__ int shifts[DIGITS];         // from a place in sorted to the place in the output
  __shared__ int warp_sums[2][WARPS];
  __shared__ int tile;
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  // Tiles go to blocks in the order in which they start, so none waits for one that is not running.
  if (threadIdx.x == 0) tile = atomicAdd(ticket, 1);
  for (int w = 0; w < WARPS; ++w) places[w][threadIdx.x] = 0;
  __syncthreads();
  int size = min(TILE, n - tile * TILE);

  // 1. Each warp loads one unbroken stretch, 32 keys a round, and counts its digits. The last round
  // of the array is filled up with the largest key: those sort last, and are never stored.
  int first = warp * WARP * PER_THREAD;
  const unsigned* stretch = from + tile * TILE + first;
  int left = size - first;
  unsigned keys[PER_THREAD];
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) {
    int i = round * WARP + lane;
    keys[round] = i < left ? stretch[i] : 0xffffffff;
  }
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) {
    if (round * WARP < left) atomicAdd(&places[warp][digit_of(keys[round], pass)], 1);
  }
  __syncthreads();

  // 2. Publish the tile's counts early, and turn the warps' counts into places.
  volatile unsigned* own_status = status + tile * DIGITS + threadIdx.x;
  int count = 0;
  for (int w = 0; w < WARPS; ++w) count += places[w][threadIdx.x];
  int start_in_output = 0;
  if (tile == 0) start_in_output = sum_before(totals[threadIdx.x], warp_sums[0]);
  *own_status = (tile == 0 ? BUCKET_END : OWN_COUNT) | (start_in_output + count);

  int start_in_tile = sum_before(count, warp_sums[1]);
  for (int w = 0, place = start_in_tile; w < WARPS; ++w) {
    int warp_count = places[w][threadIdx.x];
    places[w][threadIdx.x] = place;
    place += warp_count;
  }
  __syncthreads();  // The places are ready.

  // 3. Sort the tile by digit. This is stable: only one warp uses each counter, round by round, and
  // the lanes that share a digit go in their own order.
#pragma unroll
  for (int round = 0; round < PER_THREAD; ++round) {
    if (round * WARP >= left) break;
    unsigned digit = digit_of(keys[round], pass);
    unsigned peers = lanes_with(digit);
    int rank = __popc(peers & ((1u << lane) - 1));
    int place = 0;
    if (rank == 0) place = atomicAdd(&places[warp][digit], __popc(peers));
    place = __shfl_sync(ALL_LANES, place, __ffs(peers) - 1);
    sorted[place + rank] = keys[round];
  }

  // 4. By now the earlier tiles have most likely published their counts.
  if (tile > 0) {
    start_in_output = look_back(own_status);
    *own_status = BUCKET_END | (start_in_output + count);
  }
  shifts[threadIdx.x] = start_in_output - start_in_tile;
  __syncthreads();  // The tile is sorted, and every bucket's place is known.

  // 5. Neighbouring threads mostly have keys of one bucket, so they store side by side.
#pragma unroll 8
  for (int i = threadIdx.x; i < size; i += THREADS) {
    unsigned key = sorted[i];
    to[i + shifts[digit_of(key, pass)]] = key;
  }
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  int tiles = (n + TILE - 1) / TILE;

  // What must start as zeros lies together: each pass's status words, totals and ticket counter.
  int status_words = PASSES * tiles * DIGITS;
  size_t cleared_bytes = (status_words + PASSES * DIGITS + PASSES) * sizeof(int);
  unsigned* status;
  unsigned* spare;
  cudaMallocAsync(&status, cleared_bytes, 0);
  cudaMallocAsync(&spare, n * sizeof(unsigned), 0);
  cudaMemsetAsync(status, 0, cleared_bytes);
  int* totals = reinterpret_cast<int*>(status + status_words);
  int* tickets = totals + PASSES * DIGITS;

  count_digits<<<min(tiles, MAX_COUNTING_BLOCKS), THREADS>>>(input, totals, n);
  const unsigned* from = input;
  for (int pass = 0; pass < PASSES; ++pass) {
    unsigned* to = pass % 2 == 0 ? spare : output;
    sort_pass<<<tiles, THREADS>>>(from, to, n, pass, totals + pass * DIGITS, tickets + pass,
                                  status + pass * tiles * DIGITS);
    from = to;
  }
  cudaFreeAsync(spare, 0);
  cudaFreeAsync(status, 0);
}
