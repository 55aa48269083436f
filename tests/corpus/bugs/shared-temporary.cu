// A temporary that should be each thread's own. The optimiser hides the mistake.
#include "../corpus.cuh"

__global__ void square(const float* in, float* out) {
  __shared__ float value;
  value = in[threadIdx.x];  // expect: race conflicting-stores "value"
  out[threadIdx.x] = value * value;
}

int main() {
  float* out = zeros<float>(64);
  square<<<1, 64>>>(ramp<float>(64), out);
  return verify(out, 64, [](int i) { return i * i; });
}
