// A sparse product in jagged diagonal storage. The lesson is in ch17-jds.md, beside this file.

constexpr int THREADS = 256;

__global__ void spmv_jds(const int* order, const int* diagonal_starts, const int* columns,
                         const float* values, const float* x, float* y, int m, int diagonals) {
  int rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= m) return;

  // TODO: Add up this rank's entry in each diagonal that has one.

  // TODO: Store the sum where its row belongs.
}

// diagonal_starts has diagonals + 1 elements. y arrives holding garbage.
extern "C" void solve(const int* order, const int* diagonal_starts, const int* columns,
                      const float* values, const float* x, float* y, int m, int n, int diagonals) {
  int blocks = (m + THREADS - 1) / THREADS;
  spmv_jds<<<blocks, THREADS>>>(order, diagonal_starts, columns, values, x, y, m, diagonals);
}
