// Rows of ten floats do not all start at a multiple of 16 bytes.
#include "../corpus.cuh"

__global__ void row_heads(const float* matrix, float4* heads, int width) {
  const float4* row = reinterpret_cast<const float4*>(matrix + threadIdx.x * width);
  heads[threadIdx.x] = *row;  // expect: out-of-bounds misaligned "matrix[10]"
}

int main() {
  float* heads = zeros<float>(4 * 8);
  row_heads<<<1, 8>>>(ramp<float>(80), reinterpret_cast<float4*>(heads), 10);
  return verify(heads, 32, [](int i) { return i / 4 * 10 + i % 4; });
}
