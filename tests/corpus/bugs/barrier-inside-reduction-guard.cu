// Only the threads that add reach the barrier.
#include "../corpus.cuh"

__global__ void reduce(const int* in, int* out) {
  __shared__ int tree[128];
  int t = threadIdx.x;
  tree[t] = in[t];
  __syncthreads();
  for (int stride = 64; stride >= 32; stride /= 2) {
    if (t < stride) {
      tree[t] += tree[t + stride];
      __syncthreads();  // expect: barrier divergent-barrier
    }
  }
  if (t < 32) atomicAdd(out, tree[t]);
}

int main() {
  int* out = zeros<int>(1);
  reduce<<<1, 128>>>(ramp<int>(128), out);
  return verify_value(out, 127 * 64);
}
