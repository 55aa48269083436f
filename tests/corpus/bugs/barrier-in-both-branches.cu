// Each branch has a barrier, but they are different barriers.
#include "../corpus.cuh"

__global__ void exchange(int* data) {
  __shared__ int staged[64];
  int t = threadIdx.x;
  if (t < 32) {
    staged[t] = data[t];
    __syncthreads();  // expect: barrier divergent-barrier
  } else {
    staged[t] = -data[t];
    __syncthreads();
  }
  data[t] = staged[t ^ 32];
}

int main() {
  int* data = ramp<int>(64);
  exchange<<<1, 64>>>(data);
  return verify(data, 64, [](int i) { return i < 32 ? -(i + 32) : i - 32; });
}
