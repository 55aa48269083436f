// y = A x in jagged diagonal storage, with a thread for each of the sorted rows.

constexpr int THREADS = 256;

__global__ void spmv_jds(const int* order, const int* diagonal_starts, const int* columns,
                         const float* values, const float* x, float* y, int m, int diagonals) {
  int rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= m) return;

  float sum = 0.0f;
  for (int diagonal = 0; diagonal < diagonals; ++diagonal) {
    int i = diagonal_starts[diagonal] + rank;
    // This diagonal is too short to reach this row, and so are all later ones.
    if (i >= diagonal_starts[diagonal + 1]) break;
    sum += values[i] * x[columns[i]];
  }
  y[order[rank]] = sum;
}

extern "C" void solve(const int* order, const int* diagonal_starts, const int* columns,
                      const float* values, const float* x, float* y, int m, int n, int diagonals) {
  int blocks = (m + THREADS - 1) / THREADS;
  spmv_jds<<<blocks, THREADS>>>(order, diagonal_starts, columns, values, x, y, m, diagonals);
}
