constexpr int PIECE = 16;

// Scans each piece by itself, and records its last sum and whether it has a head.
__global__ void scan_pieces(const int* input, const unsigned char* heads, int* output, int* sums,
                            unsigned char* any_head, int n) {
  const int piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece * PIECE >= n) return;
  int sum = 0;
  unsigned char seen = 0;
  for (int i = piece * PIECE; i < min((piece + 1) * PIECE, n); ++i) {
    seen |= heads[i];
    output[i] = sum = input[i] + (heads[i] ? 0 : sum);
  }
  sums[piece] = sum;
  any_head[piece] = seen;
}

__global__ void add_carries(const unsigned char* heads, const int* sums, int* output, int n) {
  const int piece = blockIdx.x * blockDim.x + threadIdx.x + 1;
  for (int i = piece * PIECE; i < min((piece + 1) * PIECE, n) && !heads[i]; ++i) {
    output[i] += sums[piece - 1];
  }
}

extern "C" void solve(const int* input, const unsigned char* heads, int* output, int n) {
  const int pieces = (n + PIECE - 1) / PIECE;
  const int blocks = (pieces + 63) / 64;
  int* sums = nullptr;
  unsigned char* any_head = nullptr;
  cudaMalloc(&sums, pieces * sizeof(int));
  cudaMalloc(&any_head, pieces);
  scan_pieces<<<blocks, 64>>>(input, heads, output, sums, any_head, n);
  if (pieces > 1) {
    solve(sums, any_head, sums, pieces);
    add_carries<<<blocks, 64>>>(heads, sums, output, n);
  }
  cudaFree(sums);
  cudaFree(any_head);
}
