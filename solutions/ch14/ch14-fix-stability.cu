// A radix sort with 4-bit digits, in which every thread counts and scatters keys of its own.

constexpr int THREADS = 128;
constexpr int PER_THREAD = 64;
constexpr int BITS = 4;
constexpr int DIGITS = 1 << BITS;

// The table puts all of a thread's keys before the next thread's. For a stable pass, that must be
// their order in the array too, so each thread takes one unbroken stretch.
__device__ int key_index(int thread, int step, int threads) {
  return thread * PER_THREAD + step;
}

// table[d * threads + t] becomes the number of thread t's keys that have the digit d.
__global__ void count_digits(const unsigned* keys, int* table, int n, int shift, int threads) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;

  int counts[DIGITS] = {};
  for (int step = 0; step < PER_THREAD; ++step) {
    int i = key_index(thread, step, threads);
    if (i >= n) break;
    ++counts[(keys[i] >> shift) % DIGITS];
  }
  for (int digit = 0; digit < DIGITS; ++digit) table[digit * threads + thread] = counts[digit];
}

// One block replaces each count with the sum of those before it.
__global__ void scan_counts(int* counts, int length) {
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

  int before = sum - own;
  for (int i = begin; i < end; ++i) {
    int count = counts[i];
    counts[i] = before;
    before += count;
  }
}

__global__ void scatter(const unsigned* from, unsigned* to, const int* table, int n, int shift,
                        int threads) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;

  int next[DIGITS];
  for (int digit = 0; digit < DIGITS; ++digit) next[digit] = table[digit * threads + thread];
  for (int step = 0; step < PER_THREAD; ++step) {
    int i = key_index(thread, step, threads);
    if (i >= n) break;
    unsigned key = from[i];
    to[next[(key >> shift) % DIGITS]++] = key;
  }
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  int threads = (n + PER_THREAD - 1) / PER_THREAD;
  int blocks = (threads + THREADS - 1) / THREADS;
  unsigned* spare;
  int* table;
  cudaMalloc(&spare, n * sizeof(unsigned));
  cudaMalloc(&table, DIGITS * threads * sizeof(int));

  // The number of passes is even, so the last one writes to output.
  const unsigned* from = input;
  for (int pass = 0; pass < 32 / BITS; ++pass) {
    unsigned* to = pass % 2 == 0 ? spare : output;
    count_digits<<<blocks, THREADS>>>(from, table, n, pass * BITS, threads);
    scan_counts<<<1, THREADS>>>(table, DIGITS * threads);
    scatter<<<blocks, THREADS>>>(from, to, table, n, pass * BITS, threads);
    from = to;
  }
  cudaFree(table);
  cudaFree(spare);
}
