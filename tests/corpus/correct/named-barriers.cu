// A producer warp and a consumer warp pass a buffer back and forth.
#include "../corpus.cuh"

__global__ void pipeline(const int* in, int* out) {
  __shared__ int buffer[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
  for (int round = 0; round < 3; ++round) {
    if (warp == 0) {
      buffer[lane] = in[round * 32 + lane];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (warp == 1) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += buffer[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  __syncthreads();
  if (warp == 1) out[lane] = sum;
}

int main() {
  int* out = zeros<int>(32);
  pipeline<<<1, 96>>>(ramp<int>(96), out);
  return verify(out, 32, [](int i) { return 189 - 3 * i; });
}
