// The second warp only loads the halo, and goes on to the next row while the first still reads.
#include "../corpus.cuh"

constexpr int width = 32, rows = 4;

__global__ void look_right(const float* input, float* output) {
  __shared__ float row[2 * width];
  for (int y = 0; y < rows; ++y) {
    float next = input[y * 2 * width + threadIdx.x];
    row[threadIdx.x] = next;  // expect: race overwrite-before-barrier "row["
    __syncthreads();
    if (threadIdx.x < width) output[y * width + threadIdx.x] = row[threadIdx.x + width];
  }
}

int main() {
  float* twos = upload<float>(rows * 2 * width, [](int) { return 2; });
  float* output = zeros<float>(rows * width);
  look_right<<<1, 2 * width>>>(twos, output);
  return verify(output, rows * width, [](int) { return 2; });
}
