// Some threads make one more turn of a loop that holds barriers.
#include "../corpus.cuh"

__global__ void sum_neighbours(const int* in, int* out, int n) {
  __shared__ int chunk[64];
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += 64) {
    chunk[threadIdx.x] = in[i];
    __syncthreads();  // expect: barrier divergent-barrier
    sum += chunk[threadIdx.x ^ 1];
    __syncthreads();
  }
  atomicAdd(out, sum);
}

int main() {
  int* out = zeros<int>(1);
  sum_neighbours<<<1, 64>>>(ramp<int>(96), out, 96);
  return verify_value(out, 95 * 48);
}
