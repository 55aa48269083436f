__global__ void multiply(const float* a, const float* b, float* c, int n, int k) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * 16, first = blockIdx.x * 16;
  float sums[4] = {};
  for (int start = k - 16; start >= 0; start -= 16) {
    __syncthreads();
    for (int part = 0; part < 4; ++part) {
      const int row = y + part / 2 * 8, column = x + part % 2 * 8;
      left[row][column] = a[(top + row) * k + start + column];
      right[row][column] = b[(start + row) * n + first + column];
    }
    __syncthreads();
    for (int i = 15; i >= 0; --i) {
      for (int part = 0; part < 4; ++part) {
        sums[part] += left[y + part / 2 * 8][i] * right[i][x + part % 2 * 8];
      }
    }
  }
  for (int part = 0; part < 4; ++part) {
    c[(top + y + part / 2 * 8) * n + first + x + part % 2 * 8] = sums[part];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / 16, m / 16), dim3(8, 8)>>>(a, b, c, n, k);
}
