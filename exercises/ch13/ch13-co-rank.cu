// Where a merge stands after k outputs. The lesson is in ch13-co-rank.md, beside this file.

constexpr int THREADS = 256;

// How many of the first k keys of the merge come from a. Among equal keys, a's go first.
__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
  // TODO: Work out the least and the greatest answer that k, m and n allow.

  // TODO: Halve that range until one value is left.
  return 0;
}

__global__ void all_co_ranks(const int* a, const int* b, int* ranks, int m, int n) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k <= m + n) ranks[k] = co_rank(k, a, m, b, n);
}

extern "C" void solve(const int* a, const int* b, int* ranks, int m, int n) {
  int blocks = (m + n + 1 + THREADS - 1) / THREADS;
  all_co_ranks<<<blocks, THREADS>>>(a, b, ranks, m, n);
}
