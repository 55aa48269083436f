constexpr int PIECE = 16;

__global__ void sum_pieces(const float* input, float* totals, int n) {
  const int piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece * PIECE >= n) return;
  float sum = 0;
  for (int i = min((piece + 1) * PIECE, n) - 1; i >= piece * PIECE; --i) sum += input[i];
  totals[piece] = sum;
}

__global__ void scan_pieces(const float* input, float* output, const float* totals, int n) {
  const int piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece * PIECE >= n) return;
  float sum = piece > 0 ? totals[piece - 1] : 0;
  for (int i = piece * PIECE; i < min((piece + 1) * PIECE, n); ++i) output[i] = sum += input[i];
}

extern "C" void solve(const float* input, float* output, int n) {
  const int pieces = (n + PIECE - 1) / PIECE;
  const int blocks = (pieces + 127) / 128;
  float* totals = nullptr;
  cudaMalloc(&totals, pieces * sizeof(float));
  if (pieces > 1) {
    sum_pieces<<<blocks, 128>>>(input, totals, n);
    solve(totals, totals, pieces);
  }
  scan_pieces<<<blocks, 128>>>(input, output, totals, n);
  cudaFree(totals);
}
