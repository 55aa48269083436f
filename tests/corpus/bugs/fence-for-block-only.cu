// __threadfence_block() publishes nothing to other blocks.
#include "../corpus.cuh"

__device__ unsigned arrived;

__global__ void product(float* factors, float* result) {
  factors[blockIdx.x] = blockIdx.x + 1;  // expect: race missing-fence "factors["
  __threadfence_block();
  if (atomicInc(&arrived, gridDim.x) == gridDim.x - 1) {
    __threadfence();
    *result = factors[0] * factors[1] * factors[2] * factors[3];
  }
}

int main() {
  float* result = zeros<float>(1);
  product<<<4, 1>>>(zeros<float>(4), result);
  return verify_value(result, 24);
}
