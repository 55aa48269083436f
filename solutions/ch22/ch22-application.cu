// A three-stage program, all on the GPU. Only the bytes go up, and only the thumbnail comes back.

// What each stage does for one pixel. __host__ __device__ compiles a function for both processors.

// Stage 1: from a camera's byte to an amount of light, between 0 and 1.
__host__ __device__ float linearised(unsigned char value) {
  return powf(value / 255.0f, 2.2f);
}

// Stage 2: the mean of 5 x 5 pixels, in which those that differ much from the middle count little.
__host__ __device__ float denoised(const float* light, int x, int y, int width, int height) {
  float middle = light[y * width + x];
  float sum = 0.0f, total = 0.0f;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      int row = min(max(y + dy, 0), height - 1);
      int column = min(max(x + dx, 0), width - 1);
      float value = light[row * width + column];
      float weight = expf(-20.0f * (value - middle) * (value - middle));
      sum += weight * value;
      total += weight;
    }
  }
  return sum / total;
}

// Stage 3: the thumbnail's pixel (x, y), from the mean light of 4 x 4 pixels.
__host__ __device__ float shrunk(const float* clean, int x, int y, int width) {
  float sum = 0.0f;
  for (int i = 0; i < 16; ++i) sum += clean[(4 * y + i / 4) * width + 4 * x + i % 4];
  return powf(sum / 16.0f, 1.0f / 2.2f);
}

// A few percent of the original time. It is here because its input is a quarter of its output.
__global__ void linearise(const unsigned char* raw, float* light, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixels) light[i] = linearised(raw[i]);
}

// Nearly all of the original time, and so the first to move.
__global__ void denoise(const float* light, float* clean, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) clean[y * width + x] = denoised(light, x, y, width, height);
}

// Almost none of the original time. It is here because its output is a 16th of its input.
__global__ void shrink(const float* clean, float* thumbnail, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width / 4 && y < height / 4) thumbnail[y * (width / 4) + x] = shrunk(clean, x, y, width);
}

extern "C" void solve(const unsigned char* raw, float* thumbnail, int width, int height) {
  int pixels = width * height;
  unsigned char* d_raw;
  float *d_light, *d_clean, *d_thumbnail;
  cudaMalloc(&d_raw, pixels);
  cudaMalloc(&d_light, sizeof(float) * pixels);
  cudaMalloc(&d_clean, sizeof(float) * pixels);
  cudaMalloc(&d_thumbnail, sizeof(float) * pixels / 16);

  dim3 threads(32, 8);
  auto cover = [](int columns, int rows) { return dim3((columns + 31) / 32, (rows + 7) / 8); };
  cudaMemcpy(d_raw, raw, pixels, cudaMemcpyHostToDevice);
  linearise<<<(pixels + 255) / 256, 256>>>(d_raw, d_light, pixels);
  denoise<<<cover(width, height), threads>>>(d_light, d_clean, width, height);
  shrink<<<cover(width / 4, height / 4), threads>>>(d_clean, d_thumbnail, width, height);
  cudaMemcpy(thumbnail, d_thumbnail, sizeof(float) * pixels / 16, cudaMemcpyDeviceToHost);

  cudaFree(d_raw);
  cudaFree(d_light);
  cudaFree(d_clean);
  cudaFree(d_thumbnail);
}
