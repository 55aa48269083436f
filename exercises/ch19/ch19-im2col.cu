// A convolutional layer as a matrix product. The lesson is in ch19-im2col.md, beside this file.

constexpr int TILE = 16;
constexpr int THREADS = 256;

// c = a b, where a is m x k and b is k x n. Launch it with TILE x TILE threads, and x along n.
__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    a_tile[ty][tx] = row < m && start + tx < k ? a[row * k + start + tx] : 0.0f;
    b_tile[ty][tx] = start + ty < k && column < n ? b[(start + ty) * n + column] : 0.0f;
    __syncthreads();
    for (int i = 0; i < TILE; ++i) sum += a_tile[ty][i] * b_tile[i][tx];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// Unrolls one image into channels * k * k rows of height * width columns.
__global__ void unroll(const float* image, float* unrolled, int channels, int height, int width,
                       int k) {
  // TODO: One thread for each element of unrolled: find the input value that belongs there.
}

// height and width are the output's. The input's maps are k - 1 larger each way.
extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  // TODO: Allocate the unrolled matrix.

  // TODO: For each image, unroll it and multiply the weights by the result.

  // TODO: Free the matrix.
}
