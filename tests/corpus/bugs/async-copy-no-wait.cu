// A barrier does not wait for asynchronous copies.
#include <cuda_pipeline_primitives.h>

#include "../corpus.cuh"

__global__ void reverse(const int* in, int* out) {
  __shared__ int staged[64];
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];  // expect: race missing-wait "staged["
  __pipeline_wait_prior(0);
}

int main() {
  int* out = zeros<int>(64);
  reverse<<<1, 64>>>(ramp<int>(64), out);
  return verify(out, 64, [](int i) { return 63 - i; });
}
