// Tests put definitions of TILE, and perhaps of NAIVE, on one line before this.
__global__ void naive(const float* a, const float* b, float* c, int n, int k) {
  const int column = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
}

// Both tiles are turned, so that neither their loads nor their reads are laid out well.
__global__ void turned(const float* a, const float* b, float* c, int n, int k) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.x * TILE + x, column = blockIdx.y * TILE + y;
  float sum = 0;
  for (int start = 0; start < k; start += TILE) {
    left[x][y] = a[row * k + start + y];
    right[y][x] = b[(start + y) * n + blockIdx.y * TILE + x];
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += left[x][i] * right[i][y];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
#ifdef NAIVE
  naive<<<dim3(n / TILE, m / TILE), dim3(TILE, TILE)>>>(a, b, c, n, k);
#else
  turned<<<dim3(m / TILE, n / TILE), dim3(TILE, TILE)>>>(a, b, c, n, k);
#endif
}
