__global__ void scale(const float* matrix, const float* factors, float* output, int rows,
                      int columns) {
  const int column = blockIdx.x * 8 + threadIdx.x;
  const int row = blockIdx.y * 8 + threadIdx.y;
  if (row >= rows || column >= columns) return;
  output[row * columns + column] = factors[row] * matrix[row * columns + column];
}

extern "C" void solve(const float* matrix, const float* factors, float* output, int rows,
                      int columns) {
  scale<<<dim3((columns + 7) / 8, (rows + 7) / 8), dim3(8, 8)>>>(matrix, factors, output, rows,
                                                                 columns);
}
