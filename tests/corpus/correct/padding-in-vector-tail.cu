// Rows are padded to a multiple of four, and the last float4 of each is only partly filled.
#include "../corpus.cuh"

__global__ void row_sums(const float* matrix, float* sums, int width, int pitch) {
  const float4* row = reinterpret_cast<const float4*>(matrix + threadIdx.x * pitch);
  float sum = 0;
  for (int k = 0; k < width; k += 4) {
    const float4 four = row[k / 4];
    sum += four.x;
    if (k + 1 < width) sum += four.y;
    if (k + 2 < width) sum += four.z;
    if (k + 3 < width) sum += four.w;
  }
  sums[threadIdx.x] = sum;
}

int main() {
  float* matrix = nullptr;
  cudaMalloc(&matrix, 32 * 8 * sizeof(float));
  const float* ones = upload<float>(32 * 6, [](int) { return 1; });
  cudaMemcpy2D(matrix, 32, ones, 24, 24, 32, cudaMemcpyDeviceToDevice);
  float* sums = zeros<float>(32);
  row_sums<<<1, 32>>>(matrix, sums, 6, 8);
  return verify(sums, 32, [](int) { return 6; });
}
