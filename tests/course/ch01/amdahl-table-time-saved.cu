__global__ void fill(const float* p, const float* s, float* table, int entries, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= entries) return;
  const float saved = __fmul_rn(p[i / columns], 1 - __fdividef(1, s[i % columns]));
  table[i] = __fdividef(1, 1 - saved);
}

extern "C" void solve(const float* p, const float* s, float* table, int rows, int columns) {
  fill<<<rows * columns / 64 + 1, 64>>>(p, s, table, rows * columns, columns);
}
