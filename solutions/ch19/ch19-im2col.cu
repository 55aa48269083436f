// A convolutional layer as a matrix product: the weights times the unrolled input.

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
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= channels * k * k * height * width) return;

  // The column names an output pixel, and the row one of a filter's weights.
  int x = i % width;
  int y = i / width % height;
  int term = i / (width * height);
  int q = term % k;
  int p = term / k % k;
  int channel = term / (k * k);
  unrolled[i] = image[(channel * (height + k - 1) + y + p) * (width + k - 1) + x + q];
}

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  int terms = channels * k * k;
  int pixels = height * width;
  int image_size = channels * (height + k - 1) * (width + k - 1);
  float* unrolled;
  cudaMalloc(&unrolled, sizeof(float) * terms * pixels);

  dim3 tiles((pixels + TILE - 1) / TILE, (filters + TILE - 1) / TILE);
  // Launches run in order, so an image's product is done before the next image is unrolled.
  for (int image = 0; image < batch; ++image) {
    unroll<<<(terms * pixels + THREADS - 1) / THREADS, THREADS>>>(
        input + image * image_size, unrolled, channels, height, width, k);
    tiled_matmul<<<tiles, dim3(TILE, TILE)>>>(weights, unrolled, output + image * filters * pixels,
                                              filters, pixels, terms);
  }
  cudaFree(unrolled);
}
