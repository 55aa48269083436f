// One weight matrix, several requests: each weight is loaded once, and used for all of them.

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 4;
constexpr int MAX_BATCH = 8;

// One warp for each row.
__global__ void multiply(const float* weights, const float* input, float* output, int batch,
                         int rows, int columns) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;

  // The loops over requests have a fixed length and are unrolled, so these stay in registers.
  float sums[MAX_BATCH] = {};
#pragma unroll 4
  for (int i = threadIdx.x; i < columns; i += WARP) {
    float weight = weights[row * columns + i];
#pragma unroll
    for (int request = 0; request < MAX_BATCH; ++request) {
      if (request < batch) sums[request] += weight * input[request * columns + i];
    }
  }

#pragma unroll
  for (int request = 0; request < MAX_BATCH; ++request) {
    float sum = sums[request];
    for (int offset = WARP / 2; offset > 0; offset /= 2) {
      sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    if (threadIdx.x == 0 && request < batch) output[request * rows + row] = sum;
  }
}

extern "C" void solve(const float* weights, const float* input, float* output, int batch, int rows,
                      int columns) {
  int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  multiply<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(weights, input, output, batch, rows, columns);
}
