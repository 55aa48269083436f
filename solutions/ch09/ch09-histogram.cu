// A histogram of bytes: few blocks, wide loads, and private bins that never share a bank.

constexpr int BINS = 256;
constexpr int WARP = 32;
constexpr int THREADS = 1024;
constexpr int BLOCKS_PER_SM = 2;
constexpr int PACK = sizeof(uint4);  // bytes in one load

// Each lane number has a column of counts to itself. Rows are 32 words long, so a column is a bank.
__device__ void count_word(unsigned (*counts)[WARP], int lane, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&counts[(word >> shift) & 0xff][lane], 1);
}

__device__ bool is_one_run(uint4 pack) {
  unsigned repeated = (pack.x & 0xff) * 0x01010101;
  return pack.x == repeated && pack.y == repeated && pack.z == repeated && pack.w == repeated;
}

__global__ void __launch_bounds__(THREADS)
    histogram(const unsigned char* __restrict__ input, unsigned* bins, int n) {
  __shared__ unsigned counts[BINS][WARP];
  int lane = threadIdx.x % WARP;
  for (int bin = threadIdx.x / WARP; bin < BINS; bin += THREADS / WARP) counts[bin][lane] = 0;
  __syncthreads();  // Nobody counts until every bin is clear.

  int first = blockIdx.x * THREADS + threadIdx.x;
  const uint4* packs = reinterpret_cast<const uint4*>(input);
  int pack_count = n / PACK;
  for (int i = first; i < pack_count; i += gridDim.x * THREADS) {
    uint4 pack = packs[i];
    if (is_one_run(pack)) {
      atomicAdd(&counts[pack.x & 0xff][lane], PACK);
    } else {
      count_word(counts, lane, pack.x);
      count_word(counts, lane, pack.y);
      count_word(counts, lane, pack.z);
      count_word(counts, lane, pack.w);
    }
  }

  // Up to 15 bytes are left over.
  int leftover = PACK * pack_count + first;
  if (leftover < n) atomicAdd(&counts[input[leftover]][lane], 1);
  __syncthreads();  // Nobody merges until every byte is counted.

  for (int bin = threadIdx.x; bin < BINS; bin += THREADS) {
    // Each lane starts at its own column, so that these reads avoid each other's banks too.
    // Unrolled in full, the loop would take so many registers that only one block fits an SM.
    unsigned total = 0;
#pragma unroll 4
    for (int step = 0; step < WARP; ++step) total += counts[bin][(lane + step) % WARP];
    if (total > 0) atomicAdd(&bins[bin], total);
  }
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  int device = 0;
  int sms = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  int per_block = PACK * THREADS;
  int blocks = min((n + per_block - 1) / per_block, BLOCKS_PER_SM * sms);

  cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned));
  histogram<<<blocks, THREADS>>>(input, bins, n);
}
