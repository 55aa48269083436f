// One weight matrix, several requests. The lesson is in ch20-batching.md, beside this file.

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 4;

// Multiplies the weights by one request's vector, with one warp for each row.
// TODO: Make it serve all requests, and load each weight only once.
__global__ void multiply(const float* weights, const float* input, float* output, int rows,
                         int columns) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;

  float sum = 0.0f;
  for (int i = threadIdx.x; i < columns; i += WARP) {
    sum += weights[row * columns + i] * input[i];
  }
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  }
  if (threadIdx.x == 0) output[row] = sum;
}

extern "C" void solve(const float* weights, const float* input, float* output, int batch, int rows,
                      int columns) {
  int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  // TODO: This is right, but it streams the whole matrix once for each request.
  for (int request = 0; request < batch; ++request) {
    multiply<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(weights, input + request * columns,
                                                     output + request * rows, rows, columns);
  }
}
