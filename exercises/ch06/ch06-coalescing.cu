// Scale each row of a matrix. The lesson is in ch06-coalescing.md, beside this file.

__global__ void scale_rows(const float* matrix, const float* factors, float* output, int rows,
                           int columns) {
  // TODO: This is right, but neighbouring threads are a whole row apart. Share out the work anew.
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    for (int column = 0; column < columns; ++column) {
      int i = row * columns + column;
      output[i] = matrix[i] * factors[row];
    }
  }
}

extern "C" void solve(const float* matrix, const float* factors, float* output, int rows,
                      int columns) {
  // TODO: Launch a grid that suits your kernel.
  int threads = 256;
  int blocks = (rows + threads - 1) / threads;
  scale_rows<<<blocks, threads>>>(matrix, factors, output, rows, columns);
}
