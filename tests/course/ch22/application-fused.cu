#include <cmath>
#include <cstring>

__constant__ float light_of[256];

// A block makes 4 x 4 pixels of the thumbnail, from 16 x 16 of the photograph and their halo.
__global__ void develop(const unsigned char* raw, float* thumbnail, int width, int height) {
  __shared__ float light[20][20], clean[16][16];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  for (int i = threadIdx.x; i < 400; i += 256) {
    const int row = min(max(int(blockIdx.y) * 16 + i / 20 - 2, 0), height - 1);
    const int column = min(max(int(blockIdx.x) * 16 + i % 20 - 2, 0), width - 1);
    light[i / 20][i % 20] = light_of[raw[row * width + column]];
  }
  __syncthreads();
  float change = 0, total = 0;
  for (int i = 24; i >= 0; --i) {
    const float difference = light[y + i % 5][x + i / 5] - light[y + 2][x + 2];
    const float weight = __expf(difference * difference * -20);
    change += weight * difference;
    total += weight;
  }
  clean[y][x] = light[y + 2][x + 2] + change / total;
  __syncthreads();
  const int row = blockIdx.y * 4 + y, column = blockIdx.x * 4 + x;
  if (x >= 4 || y >= 4 || row >= height / 4 || column >= width / 4) return;
  float mean = 0;
  for (int i = 0; i < 16; ++i) mean += clean[4 * y + i % 4][4 * x + i / 4] / 16;
  thumbnail[row * (width / 4) + column] = __powf(mean, 1 / 2.2f);
}

extern "C" void solve(const unsigned char* raw, float* thumbnail, int width, int height) {
  float table[256];
  for (int i = 0; i < 256; ++i) table[i] = std::pow(i / 255.0, 2.2);
  cudaMemcpyToSymbol(light_of, table, sizeof table);

  const int pixels = width * height;
  unsigned char *pinned, *photograph;
  float* small;
  cudaMallocHost(&pinned, pixels);
  cudaMalloc(&photograph, pixels);
  cudaMalloc(&small, pixels / 4);
  std::memcpy(pinned, raw, pixels);
  cudaMemcpyAsync(photograph, pinned, pixels, cudaMemcpyHostToDevice);
  develop<<<dim3((width + 15) / 16, (height + 15) / 16), 256>>>(photograph, small, width, height);
  cudaMemcpy(thumbnail, small, pixels / 4, cudaMemcpyDeviceToHost);
  cudaFreeHost(pinned);
  cudaFree(photograph);
  cudaFree(small);
}
