// The distinct keys of a sorted array. The lesson is in ch12-unique.md, beside this file.

constexpr int THREADS = 512;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// Whether there is a key at i, and it is the first of its run.
__device__ bool starts_run(const int* input, int i, int n) {
  // TODO: Write the test.
  return false;
}

__global__ void count_runs(const int* input, int* counts, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  // TODO: Make counts[blockIdx.x] the number of runs that start in this block.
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

// starts[b] is the number of runs that start before block b.
__global__ void pack_runs(const int* input, int* output, const int* starts, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  // TODO: Rank the keys that this block keeps, and store each at its place.
}

// input, output and count are device pointers.
extern "C" void solve(const int* input, int* output, int* count, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  int* counts;
  cudaMalloc(&counts, blocks * sizeof(int));

  count_runs<<<blocks, THREADS>>>(input, counts, n);
  scan_counts<<<1, THREADS>>>(counts, blocks, count);
  pack_runs<<<blocks, THREADS>>>(input, output, counts, n);
  cudaFree(counts);
}
