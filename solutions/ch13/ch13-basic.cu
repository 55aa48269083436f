// A merge in independent pieces: each thread finds its inputs by co-rank, and merges them alone.

constexpr int THREADS = 128;
constexpr int PIECE = 8;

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

__device__ void merge_piece(const int* a, int m, const int* b, int n, int* c) {
  int i = 0;
  int j = 0;
  for (int k = 0; k < m + n; ++k) {
    bool from_a = j == n || (i < m && a[i] <= b[j]);
    c[k] = from_a ? a[i++] : b[j++];
  }
}

__global__ void merge(const int* a, const int* b, int* c, int m, int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  // The last piece may be short, and those after it are empty.
  int k_begin = min(thread * PIECE, m + n);
  int k_end = min(k_begin + PIECE, m + n);

  int i_begin = co_rank(k_begin, a, m, b, n);
  int i_end = co_rank(k_end, a, m, b, n);
  int j_begin = k_begin - i_begin;
  int j_end = k_end - i_end;
  merge_piece(a + i_begin, i_end - i_begin, b + j_begin, j_end - j_begin, c + k_begin);
}

extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  int per_block = THREADS * PIECE;
  int blocks = (m + n + per_block - 1) / per_block;
  merge<<<blocks, THREADS>>>(a, b, c, m, n);
}
