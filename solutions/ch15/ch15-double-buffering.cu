// Double buffering: the next tiles travel from global memory while the present ones are multiplied.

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
  __shared__ __align__(16) float a_tile[2][TILE][DEPTH];
  __shared__ __align__(16) float b_tile[2][DEPTH][TILE];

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

  quad(a_tile[0][a_row][a_column]) = quad(a_source[0]);
  quad(b_tile[0][b_row][b_column]) = quad(b_source[0]);
  __syncthreads();  // The first tiles are full.

  int now = 0;
  for (int start = 0; start < k; start += DEPTH) {
    // Nothing uses these values until after the multiplication, so nothing waits for them.
    int next = start + DEPTH;
    float4 a_next, b_next;
    if (next < k) {
      a_next = quad(a_source[next]);
      b_next = quad(b_source[next * n]);
    }

#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
      float a_values[PATCH];
      float b_values[PATCH];
      for (int y = 0; y < PATCH; ++y) a_values[y] = a_tile[now][top + y][i];
      for (int x = 0; x < PATCH; ++x) b_values[x] = b_tile[now][i][left + x];
      for (int y = 0; y < PATCH; ++y) {
        for (int x = 0; x < PATCH; ++x) sums[y][x] += a_values[y] * b_values[x];
      }
    }

    now = 1 - now;
    if (next < k) {
      quad(a_tile[now][a_row][a_column]) = a_next;
      quad(b_tile[now][b_row][b_column]) = b_next;
    }
    __syncthreads();  // One buffer is full, and everybody has finished with the other.
  }

  float* patch = c + (blockIdx.y * TILE + top) * n + blockIdx.x * TILE + left;
  for (int y = 0; y < PATCH; ++y) {
    for (int x = 0; x < PATCH; ++x) patch[y * n + x] = sums[y][x];
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 threads(SIDE, SIDE);
  dim3 blocks(n / TILE, m / TILE);
  matmul<<<blocks, threads>>>(a, b, c, n, k);
}
