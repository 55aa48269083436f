// Register tiling. The lesson is in ch15-register-tiling.md, beside this file.

constexpr int TILE = 64;   // a block computes TILE x TILE outputs
constexpr int DEPTH = 16;  // a phase covers this much of k
constexpr int PATCH = 4;   // a thread computes PATCH x PATCH outputs
constexpr int SIDE = TILE / PATCH;
static_assert(4 * SIDE * SIDE == TILE * DEPTH, "each thread fetches four floats of each tile");

// Four neighbouring floats as one value.
__device__ float4& quad(float& first) {
  return reinterpret_cast<float4&>(first);
}
__device__ float4 quad(const float& first) {
  return reinterpret_cast<const float4&>(first);
}

__global__ void matmul(const float* a, const float* b, float* c, int n, int k) {
  __shared__ __align__(16) float a_tile[TILE][DEPTH];
  __shared__ __align__(16) float b_tile[DEPTH][TILE];

  // The four floats of each tile that this thread fetches, and where the first phase's come from.
  int offset = 4 * (threadIdx.y * SIDE + threadIdx.x);
  int a_row = offset / DEPTH;
  int a_column = offset % DEPTH;
  int b_row = offset / TILE;
  int b_column = offset % TILE;
  const float* a_source = a + (blockIdx.y * TILE + a_row) * k + a_column;
  const float* b_source = b + b_row * n + blockIdx.x * TILE + b_column;

  // This thread's patch, within the block's outputs.
  int top = threadIdx.y * PATCH;
  int left = threadIdx.x * PATCH;
  float sums[PATCH][PATCH] = {};

  for (int start = 0; start < k; start += DEPTH) {
    quad(a_tile[a_row][a_column]) = quad(a_source[start]);
    quad(b_tile[b_row][b_column]) = quad(b_source[start * n]);
    __syncthreads();  // Nobody reads the tiles until everybody has filled them.

    // TODO: For each i below DEPTH, add an outer product to sums.

    __syncthreads();  // Nobody refills the tiles until everybody has read them.
  }

  // TODO: Store the patch in c.
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(SIDE, SIDE);
  dim3 blocks(n / TILE, m / TILE);
  matmul<<<blocks, threads>>>(a, b, c, n, k);
}
