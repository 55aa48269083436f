// Keeps the tile of b as it lies in memory, and turns the corner when reading it.
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[8][8];
  __shared__ float right[8][12];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * 8 + y;
  const int loaded_row = blockIdx.x * 8 + y;
  float sum = 0;
  for (int start = (k - 1) / 8 * 8; start >= 0; start -= 8) {
    __syncthreads();
    left[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    right[y][x] = loaded_row < n && start + x < k ? b[loaded_row * k + start + x] : 0;
    __syncthreads();
    for (int i = 7; i >= 0; --i) sum += __fmul_rn(left[y][i], right[x][i]);
  }
  const int column = blockIdx.x * 8 + x;
  if (row < m && column < n) c[row * n + column] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((n + 7) / 8, (m + 7) / 8), dim3(8, 8)>>>(a, b, c, m, n, k);
}
