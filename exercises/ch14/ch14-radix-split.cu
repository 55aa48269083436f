// A stable split by one bit. The lesson is in ch14-radix-split.md, beside this file.

constexpr int THREADS = 512;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void count_ones(const unsigned* input, int* counts, int n, int bit) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  int count = __syncthreads_count(i < n && ((input[i] >> bit) & 1));
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

// One block replaces each count with the sum of those before it, and stores the sum of them all.
__global__ void scan_counts(int* counts, int length, int* total) {
  __shared__ int sums[THREADS];
  int share = (length + THREADS - 1) / THREADS;
  int begin = threadIdx.x * share;
  int end = min(begin + share, length);

  int own = 0;
  for (int i = begin; i < end; ++i) own += counts[i];

  int sum = own;
  for (int stride = 1; stride < THREADS; stride *= 2) {
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x >= stride) sum += sums[threadIdx.x - stride];
    __syncthreads();
  }
  if (threadIdx.x == THREADS - 1) *total = sum;

  int before = sum - own;
  for (int i = begin; i < end; ++i) {
    int count = counts[i];
    counts[i] = before;
    before += count;
  }
}

__global__ void scatter(const unsigned* input, unsigned* output, const int* ones_before_block,
                        const int* total_ones, int n, int bit) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  // TODO: Count the ones that come before input[i] in the whole array.

  // TODO: Store the key at its place.
}

extern "C" void solve(const unsigned* input, unsigned* output, int n, int bit) {
  // A count for each block, and then their total.
  int blocks = (n + THREADS - 1) / THREADS;
  int* counts;
  cudaMalloc(&counts, (blocks + 1) * sizeof(int));

  count_ones<<<blocks, THREADS>>>(input, counts, n, bit);
  scan_counts<<<1, THREADS>>>(counts, blocks, counts + blocks);
  scatter<<<blocks, THREADS>>>(input, output, counts, counts + blocks, n, bit);
  cudaFree(counts);
}
