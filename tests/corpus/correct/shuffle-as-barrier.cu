// Only a shuffle separates one lane's write from the others' reads.
#include "../corpus.cuh"

__global__ void spread(int* out) {
  __shared__ volatile int slots[32];
  slots[threadIdx.x] = threadIdx.x;
  int leader = __shfl_sync(~0u, threadIdx.x + 5, 0);
  out[threadIdx.x] = slots[leader];  // expect note: race shuffle-as-barrier "slots[5]"
}

int main() {
  int* out = zeros<int>(32);
  spread<<<1, 32>>>(out);
  return verify(out, 32, [](int) { return 5; });
}
