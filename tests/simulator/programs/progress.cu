// Threads and blocks that wait for each other.
#include "expect.cuh"

__global__ void count_under_lock(int* lock, volatile int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// Each lane waits for the one above it, so the lanes finish in reverse.
__global__ void pass_down_the_warp(int* turn, int* order) {
  const int place = 31 - threadIdx.x;
  while (atomicAdd(turn, 0) != place) {
  }
  order[place] = threadIdx.x;
  atomicAdd(turn, 1);
}

__global__ void chain_blocks(int* flags, volatile int* sums) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    before = 0;
    if (blockIdx.x > 0) {
      while (atomicAdd(&flags[blockIdx.x - 1], 0) == 0) __nanosleep(20);
      __threadfence();
      before = sums[blockIdx.x - 1];
    }
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    sums[blockIdx.x] = before + blockIdx.x;
    __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
  }
}

// Needs every block to be running at once.
__global__ void wait_for_all_blocks(int* arrived, int* seen) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
  }
  __syncthreads();
  if (threadIdx.x == 33) seen[blockIdx.x] = atomicAdd(arrived, 0);
}

__global__ void poll_with_barriers(int* flag, int* done) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) atomicExch(flag, 1);
  while (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(flag, 0) != 0)) {
  }
  if (threadIdx.x == 0) atomicAdd(done, 1);
}

__global__ void last_block_adds(volatile int* partial, unsigned* finished, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(total, partial[i]);
}

__global__ void wait_for_the_clock(int* done) {
  const long long start = clock64();
  while (clock64() - start < 1000000) {
  }
  *done = 1;
}

__global__ void long_uneven_loops(unsigned* out) {
  unsigned x = threadIdx.x;
  for (int i = 0; i < (threadIdx.x == 3 ? 100000 : 10); ++i) x = x * 1664525 + 1013904223;
  out[threadIdx.x] = x;
}

int main() {
  Array<int> lock(1), total(1);
  count_under_lock<<<12, 64>>>(lock, total);
  EXPECT(total[0] == 768);

  Array<int> turn(1), order(32);
  pass_down_the_warp<<<1, 32>>>(turn, order);
  EXPECT(for_all(32, [&](int i) { return order[i] == 31 - i; }));

  Array<int> flags(100), sums(100);
  chain_blocks<<<100, 64>>>(flags, sums);
  EXPECT(sums[99] == 4950);

  Array<int> arrived(1), seen(20);
  wait_for_all_blocks<<<20, 64>>>(arrived, seen);
  EXPECT(for_all(20, [&](int i) { return seen[i] == 20; }));

  Array<int> flag(1), done(1);
  poll_with_barriers<<<12, 64>>>(flag, done);
  EXPECT(done[0] == 12);

  Array<int> partial(50), sum(1);
  Array<unsigned> finished(1);
  last_block_adds<<<50, 32>>>(partial, finished, sum);
  EXPECT(sum[0] == 1225);

  wait_for_the_clock<<<1, 1>>>(done);
  EXPECT(done[0] == 1);

  Array<unsigned> out(32);
  long_uneven_loops<<<1, 32>>>(out);
  unsigned x = 3;
  for (int i = 0; i < 100000; ++i) x = x * 1664525 + 1013904223;
  EXPECT(out[3] == x);
  return passed();
}
