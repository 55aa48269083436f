// Threads leave as they run out of work, and the others go on using barriers.
#include "../corpus.cuh"

__global__ void reduce(const int* in, int* out, int n) {
  __shared__ int level[128];
  int t = threadIdx.x;
  if (t >= n) return;
  level[t] = in[t];
  for (int width = n / 2; width > 0; width /= 2) {
    __syncthreads();
    if (t >= width) {
      out[t] = 0;
      return;
    }
    level[t] += level[t + width];
  }
  out[t] = level[0];
}

int main() {
  int* out = zeros<int>(64);
  reduce<<<1, 128>>>(ramp<int>(64), out, 64);
  return verify_value(out, 63 * 32);
}
