// Threads read x, y and z of a neighbour while it writes its own w.
#include "../corpus.cuh"

__global__ void measure(float4* points) {
  const float4& other = points[threadIdx.x ^ 32];
  points[threadIdx.x].w = other.x + other.y + other.z;
}

int main() {
  float* values = ramp<float>(256);
  measure<<<1, 64>>>(reinterpret_cast<float4*>(values));
  return verify(values, 256, [](int i) { return i % 4 == 3 ? 3 * (i ^ 128) - 6 : i; });
}
