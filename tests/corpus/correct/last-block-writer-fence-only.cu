// The textbook's last-block reduction, whose reader does not fence.
#include "../corpus.cuh"

__global__ void sum(const float* in, float* partial, unsigned* count, float* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = in[blockIdx.x];
    __threadfence();
    is_last = atomicInc(count, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) {
    atomicAdd(total, partial[threadIdx.x]);  // expect note: race writer-side-fence "partial["
    if (threadIdx.x == 0) *count = 0;
  }
}

int main() {
  float* total = zeros<float>(1);
  sum<<<40, 64>>>(ramp<float>(40), zeros<float>(40), zeros<unsigned>(1), total);
  return verify_value(total, 39 * 20);
}
