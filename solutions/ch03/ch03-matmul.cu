// Matrix multiplication: a thread for each element of c, which computes one dot product.

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;

  if (row < m && column < n) {
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) {
      // A row of a is k long. The rows of b and c are n long.
      sum += a[row * k + i] * b[i * n + column];
    }
    c[row * n + column] = sum;
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  // The grid covers c: its n columns along x, and its m rows along y.
  dim3 threads(16, 16);
  dim3 blocks((n + threads.x - 1) / threads.x, (m + threads.y - 1) / threads.y);
  matmul<<<blocks, threads>>>(a, b, c, m, n, k);
}
