__global__ void multiply(const float* a, const float* b, float* c, int n, int k) {
  extern __shared__ float tiles[];
  float* left = tiles;
  float* right = tiles + 32 * 32;
  const int x = threadIdx.x;
  const int top = blockIdx.y * 32;
  const int column = blockIdx.x * 32 + x;
  float sums[2] = {};
  for (int start = k - 32; start >= 0; start -= 32) {
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 16) {
      left[y * 32 + x] = a[(top + y) * k + start + x];
      right[y * 32 + x] = b[(start + y) * n + column];
    }
    __syncthreads();
    for (int i = 31; i >= 0; --i) {
      for (int half = 0; half < 2; ++half) {
        sums[half] += __fmul_rn(left[(threadIdx.y + 16 * half) * 32 + i], right[i * 32 + x]);
      }
    }
  }
  for (int half = 0; half < 2; ++half) c[(top + threadIdx.y + 16 * half) * n + column] = sums[half];
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3(n / 32, m / 32), dim3(32, 16), 2 * 32 * 32 * sizeof(float)>>>(a, b, c, n, k);
}
