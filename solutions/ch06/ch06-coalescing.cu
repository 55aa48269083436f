// Scale each row of a matrix: a block takes a row, and its threads move along it side by side.

__global__ void scale_rows(const float* matrix, const float* factors, float* output, int columns) {
  int row = blockIdx.x;
  float factor = factors[row];  // The whole warp reads one address, which is one sector.

  // In every round, a warp's 32 elements are neighbours in memory.
  for (int column = threadIdx.x; column < columns; column += blockDim.x) {
    int i = row * columns + column;
    output[i] = matrix[i] * factor;
  }
}

extern "C" void solve(const float* matrix, const float* factors, float* output, int rows,
                      int columns) {
  scale_rows<<<rows, 128>>>(matrix, factors, output, columns);
}
