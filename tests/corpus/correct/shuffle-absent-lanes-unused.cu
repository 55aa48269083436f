// Eight lanes find a maximum. The upper ones read absent lanes, but only lane 0's result counts.
#include "../corpus.cuh"

__global__ void maximum(const int* in, int* out) {
  if (threadIdx.x >= 8) return;
  int best = in[threadIdx.x];
  for (int reach = 4; reach > 0; reach /= 2) {
    int other = __shfl_down_sync(0xff, best, reach);
    if (other > best) best = other;
  }
  if (threadIdx.x == 0) *out = best;
}

int main() {
  int* out = zeros<int>(1);
  maximum<<<1, 32>>>(ramp<int>(8), out);
  return verify_value(out, 7);
}
