// A chain of blocks, ordered by cuda::atomic_ref and barriers alone.
#include <cuda/atomic>

#include "../corpus.cuh"

__global__ void chain(int* ticket, int* turn, int* row) {
  __shared__ int place;
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*turn);
  if (threadIdx.x == 0) {
    place = atomicAdd(ticket, 1);
    while (flag.load(cuda::memory_order_acquire) != place) continue;
  }
  __syncthreads();
  row[(threadIdx.x + place) % 64] += place;
  __syncthreads();
  if (threadIdx.x == 0) flag.store(place + 1, cuda::memory_order_release);
}

int main() {
  int* row = zeros<int>(64);
  chain<<<5, 64>>>(zeros<int>(1), zeros<int>(1), row);
  return verify(row, 64, [](int) { return 10; });
}
