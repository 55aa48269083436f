// Co-rank: a binary search finds where a merge stands after k outputs.

constexpr int THREADS = 256;

// How many of the first k keys of the merge come from a.
__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
  int low = max(0, k - n);  // b cannot give more than n keys.
  int high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (a[i] <= b[k - i - 1]) {
      low = i + 1;  // a[i] goes before a key that this cut takes from b, so i is too small.
    } else {
      high = i;
    }
  }
  return low;
}

__global__ void all_co_ranks(const int* a, const int* b, int* ranks, int m, int n) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k <= m + n) ranks[k] = co_rank(k, a, m, b, n);
}

extern "C" void solve(const int* a, const int* b, int* ranks, int m, int n) {
  int blocks = (m + n + 1 + THREADS - 1) / THREADS;
  all_co_ranks<<<blocks, THREADS>>>(a, b, ranks, m, n);
}
