// Tiles that overhang the matrix, padded with zeros, and both barriers.
#include "../corpus.cuh"

constexpr int edge = 8, size = 13;

__global__ void square(const float* m, float* result) {
  __shared__ float rows[edge][edge], columns[edge][edge];
  int u = threadIdx.x, v = threadIdx.y;
  int r = blockIdx.y * edge + v, c = blockIdx.x * edge + u;
  float total = 0;
  for (int base = 0; base < size; base += edge) {
    rows[v][u] = r < size && base + u < size ? m[r * size + base + u] : 0;
    columns[v][u] = c < size && base + v < size ? m[(base + v) * size + c] : 0;
    __syncthreads();
    for (int k = 0; k < edge; ++k) total += rows[v][k] * columns[k][u];
    __syncthreads();
  }
  if (r < size && c < size) result[r * size + c] = total;
}

int main() {
  float* result = zeros<float>(size * size);
  float* m = upload<float>(size * size, [](int i) { return i % size; });
  square<<<dim3(2, 2), dim3(edge, edge)>>>(m, result);
  return verify(result, size * size, [](int i) { return i % size * size * (size - 1) / 2; });
}
