// __syncwarp() where the values cross from one warp to another.
#include "../corpus.cuh"

__global__ void rotate(int* data) {
  __shared__ int ring[64];
  ring[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = ring[(threadIdx.x + 1) % 64];  // expect: race missing-barrier "ring["
}

int main() {
  int* data = ramp<int>(64);
  rotate<<<1, 64>>>(data);
  return verify(data, 64, [](int i) { return (i + 1) % 64; });
}
