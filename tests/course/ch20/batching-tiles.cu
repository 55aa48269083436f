__global__ void tiled(const float* weights, const float* input, float* output, int batch, int rows,
                      int columns) {
  __shared__ float left[8][9], right[8][9];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.x * 8;
  float sum = 0;
  for (int column = x; column - x < columns; column += 8) {
    left[y][x] = top + y < rows && column < columns ? weights[(top + y) * columns + column] : 0;
    right[y][x] = y < batch && column < columns ? input[y * columns + column] : 0;
    __syncthreads();
    for (int i = 0; i < 8; ++i) sum += left[x][i] * right[y][i];
    __syncthreads();
  }
  if (y < batch && top + x < rows) output[y * rows + top + x] = sum;
}

extern "C" void solve(const float* weights, const float* input, float* output, int batch, int rows,
                      int columns) {
  tiled<<<(rows + 7) / 8, dim3(8, 8)>>>(weights, input, output, batch, rows, columns);
}
