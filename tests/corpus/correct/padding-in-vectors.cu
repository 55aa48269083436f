// Points are stored as float4 for alignment, and nobody sets or uses w.
#include "../corpus.cuh"

__global__ void place(float4* points) {
  float4 point;
  point.x = threadIdx.x;
  point.y = 1;
  point.z = 2;
  points[threadIdx.x] = point;
}

__global__ void lift(float4* points) {
  float4 point = points[threadIdx.x];
  if (point.y > 0) point.z += point.x;
  points[threadIdx.x] = point;
}

int main() {
  float4* points = nullptr;
  cudaMalloc(&points, 32 * sizeof(float4));
  place<<<1, 32>>>(points);
  lift<<<1, 32>>>(points);
  float4 host[32];
  cudaMemcpy(host, points, sizeof(host), cudaMemcpyDeviceToHost);
  return host[31].z != 33;
}
