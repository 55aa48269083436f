// Cooperative groups and libcu++.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>

#include "expect.cuh"

namespace cg = cooperative_groups;

__global__ void rotate_across_grid(int* values) {
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  values[i] = i;
  grid.sync();
  const int next = values[(i + 100) % grid.size()];
  grid.sync();
  values[i] = next;
}

__global__ void tiles(int* out) {
  const cg::thread_block block = cg::this_thread_block();
  const int i = block.thread_rank();
  const auto eight = cg::tiled_partition<8>(block);
  const auto sixty_four = cg::tiled_partition<64>(block);
  out[i] = cg::reduce(eight, i, cg::plus<int>());
  out[128 + i] = cg::inclusive_scan(eight, 1);
  out[256 + i] = cg::reduce(sixty_four, i, cg::greater<int>());
  if (i % 3 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    out[384 + i] = active.shfl(i, 0) + active.thread_rank();
  }
}

__global__ void publish(int* data, int* flag, float* largest) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == gridDim.x - 1) {
    data[0] = 42;
    ready.store(1, cuda::memory_order_release);
    return;
  }
  while (ready.load(cuda::memory_order_acquire) == 0) {
  }
  data[1 + blockIdx.x] = data[0];
  cuda::atomic_ref<float, cuda::thread_scope_device>(*largest).fetch_max(blockIdx.x * 1.5F);
}

__global__ void copy_by_group(const int* in, int* out) {
  __shared__ alignas(16) int tile[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof(tile));
  cg::wait(block);
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void copy_by_pipeline(const int* in, int* out) {
  __shared__ int stages[2][32];
  auto pipeline = cuda::make_pipeline();
  for (int stage = 0; stage < 2; ++stage) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&stages[stage][threadIdx.x], &in[32 * stage + threadIdx.x], sizeof(int),
                       pipeline);
    pipeline.producer_commit();
  }
  for (int stage = 0; stage < 2; ++stage) {
    pipeline.consumer_wait();
    out[32 * stage + threadIdx.x] = 2 * stages[stage][threadIdx.x];
    pipeline.consumer_release();
  }
}

__global__ void copy_with_barrier(const int* in, int* out) {
  __shared__ int tile[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  cuda::memcpy_async(block, tile, in, sizeof(tile), barrier);
  barrier.arrive_and_wait();
  const int mirrored = tile[127 - threadIdx.x];
  barrier.arrive_and_wait();
  tile[threadIdx.x] = mirrored + 1;
  barrier.arrive_and_wait();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

int main() {
  Array<int> out(1024);
  void* arguments[] = {&out.data};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_across_grid), 16, 64, arguments);
  EXPECT(for_all(1024, [&](int i) { return out[i] == (i + 100) % 1024; }));

  tiles<<<1, 128>>>(out);
  EXPECT(for_all(128, [&](int i) { return out[i] == i / 8 * 64 + 28; }));
  EXPECT(for_all(128, [&](int i) { return out[128 + i] == i % 8 + 1; }));
  EXPECT(for_all(128, [&](int i) { return out[256 + i] == (i | 63); }));
  EXPECT(out[384 + 30] == 10 && out[384 + 36] == 34);

  Array<int> flag(1);
  Array<float> largest(1);
  publish<<<12, 1>>>(out, flag, largest);
  EXPECT(for_all(12, [&](int i) { return out[i] == 42; }) && largest[0] == 15);

  Array<int> in(128);
  for (int i = 0; i < 128; ++i) in[i] = 3 * i;
  copy_by_group<<<1, 128>>>(in, out);
  EXPECT(for_all(128, [&](int i) { return out[i] == 3 * (127 - i); }));
  copy_by_pipeline<<<1, 32>>>(in, out);
  EXPECT(for_all(64, [&](int i) { return out[i] == 6 * i; }));
  copy_with_barrier<<<2, 128>>>(in, out);
  EXPECT(for_all(128, [&](int i) { return out[i] == 3 * i + 1; }));
  return passed();
}
