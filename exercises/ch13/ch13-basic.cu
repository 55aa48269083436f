// A merge in independent pieces. The lesson is in ch13-basic.md, beside this file.

constexpr int THREADS = 128;
constexpr int PIECE = 8;  // outputs of one thread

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

// One thread merges a[0..m) and b[0..n) into c[0..m + n). Either input may be empty.
__device__ void merge_piece(const int* a, int m, const int* b, int n, int* c) {
  // TODO: Write the serial merge.
}

__global__ void merge(const int* a, const int* b, int* c, int m, int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: Work out where this thread's piece of c begins and ends.

  // TODO: Find its parts of a and b, and merge them.
}

extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  int per_block = THREADS * PIECE;
  int blocks = (m + n + per_block - 1) / per_block;
  merge<<<blocks, THREADS>>>(a, b, c, m, n);
}
