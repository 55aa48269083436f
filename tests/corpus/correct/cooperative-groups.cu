// Tiles of a warp, the block and the whole grid each synchronise.
#include <cooperative_groups.h>

#include "../corpus.cuh"

namespace cg = cooperative_groups;

__global__ void mirror(int* data) {
  __shared__ int staged[64];
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  auto eight = cg::tiled_partition<8>(block);
  int t = block.thread_rank(), i = grid.thread_rank();
  staged[t] = data[i];
  eight.sync();
  int value = staged[t ^ 7];
  eight.sync();
  staged[t] = value;
  block.sync();
  data[i] = staged[t ^ 56];
  grid.sync();
  value = data[i ^ 192];
  grid.sync();
  data[i] = value;
}

int main() {
  int* data = ramp<int>(256);
  void* arguments[] = {&data};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(mirror), 4, 64, arguments);
  return verify(data, 256, [](int i) { return 255 - i; });
}
