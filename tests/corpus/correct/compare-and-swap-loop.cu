// A maximum of floats. The plain loads are only guesses, which the atomic then checks.
#include "../corpus.cuh"

__device__ void raise_to(float* address, float value) {
  int* word = reinterpret_cast<int*>(address);
  int seen = *word, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

__global__ void maximum(const float* in, float* best) {
  float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > *best) raise_to(best, value);
}

int main() {
  float* best = zeros<float>(1);
  maximum<<<3, 64>>>(ramp<float>(192), best);
  return verify_value(best, 191);
}
