// The next tile waits in a register, and replaces the last straight after its final read.
#include "../corpus.cuh"

constexpr int width = 64, phases = 3;

__global__ void total(const float* in, float* out) {
  __shared__ float tile[width];
  int t = threadIdx.x;
  tile[t] = in[t];
  __syncthreads();
  float sum = 0;
  for (int phase = 1; phase <= phases; ++phase) {
    float next = in[phase % phases * width + t];
    for (int k = 0; k < width; ++k) sum += tile[k];
    tile[t] = next;  // expect: race overwrite-before-barrier "tile["
    __syncthreads();
  }
  out[t] = sum;
}

int main() {
  float* ones = upload<float>(phases * width, [](int) { return 1; });
  float* sums = zeros<float>(width);
  total<<<1, width>>>(ones, sums);
  return verify(sums, width, [](int) { return phases * width; });
}
