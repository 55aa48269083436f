// The distinct keys of a sorted array: a stable filter that keeps the first key of each run.

constexpr int THREADS = 512;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// The neighbour comes from the input, so it does not matter which block it belongs to.
__device__ bool starts_run(const int* input, int i, int n) {
  return i < n && (i == 0 || input[i] != input[i - 1]);
}

__global__ void count_runs(const int* input, int* counts, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  int count = __syncthreads_count(starts_run(input, i, n));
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

__global__ void pack_runs(const int* input, int* output, const int* starts, int n) {
  __shared__ int warp_counts[THREADS / WARP];
  int i = blockIdx.x * THREADS + threadIdx.x;
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  bool keep = starts_run(input, i, n);
  unsigned votes = __ballot_sync(ALL_LANES, keep);
  if (lane == 0) warp_counts[warp] = __popc(votes);
  __syncthreads();  // The warps' counts are all in.

  // Earlier blocks, earlier warps of this block, and lower lanes of this warp.
  int place = starts[blockIdx.x];
  for (int earlier = 0; earlier < warp; ++earlier) place += warp_counts[earlier];
  place += __popc(votes & ((1u << lane) - 1));
  if (keep) output[place] = input[i];
}

extern "C" void solve(const int* input, int* output, int* count, int n) {
  int blocks = (n + THREADS - 1) / THREADS;
  int* counts;
  cudaMalloc(&counts, blocks * sizeof(int));

  count_runs<<<blocks, THREADS>>>(input, counts, n);
  scan_counts<<<1, THREADS>>>(counts, blocks, count);
  pack_runs<<<blocks, THREADS>>>(input, output, counts, n);
  cudaFree(counts);
}
