// Only thread 0 uses `carry`, but the optimiser loads it in every thread.
#include "../corpus.cuh"

__global__ void add_carry(const float* in, float* out) {
  __shared__ float carry;
  int t = threadIdx.x;
  if (t == 0) carry = in[64];
  __syncwarp();
  float value = in[t];
  if (t == 0) value += carry;
  out[t] = value;
}

int main() {
  float* out = zeros<float>(64);
  add_carry<<<1, 64>>>(ramp<float>(65), out);
  return verify(out, 64, [](int i) { return i == 0 ? 64 : i; });
}
