// A running maximum kept with a comparison and a store.
#include "../corpus.cuh"

__global__ void maximum(const float* in, float* best) {
  float value = in[threadIdx.x];
  if (value > *best) *best = value;  // expect: race check-then-set "best"
}

int main() {
  float* best = zeros<float>(1);
  maximum<<<1, 96>>>(ramp<float>(96), best);
  return verify_value(best, 95);
}
