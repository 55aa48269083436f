// The array that gave the maximum is refilled for the sum before everyone has read it.
#include "../corpus.cuh"

__global__ void subtract_maximum(const float* in, float* out) {
  __shared__ float scratch[64];
  int t = threadIdx.x;
  scratch[t] = in[t];
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) {
    if (t < half) scratch[t] = fmaxf(scratch[t], scratch[t + half]);
    __syncthreads();
  }
  float maximum = scratch[0];
  scratch[t] = in[t] - maximum;  // expect: race overwrite-before-barrier "scratch[0]"
  __syncthreads();
  out[t] = scratch[63 - t];
}

int main() {
  float* out = zeros<float>(64);
  subtract_maximum<<<1, 64>>>(ramp<float>(64), out);
  return verify(out, 64, [](int i) { return -i; });
}
