// CUB's block and warp primitives on a tile that is not full.
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "../corpus.cuh"

__global__ void summarise(const int* input, int* sums, int* totals, int n) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  using Store = cub::BlockStore<int, 64, 2, cub::BLOCK_STORE_TRANSPOSE>;
  using Reduce = cub::BlockReduce<int, 64>;
  using WarpReduce = cub::WarpReduce<int>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
    Reduce::TempStorage reduce;
    WarpReduce::TempStorage warp;
  } storage;
  int items[2];
  Load(storage.load).Load(input, items, n);
  __syncthreads();
  const int total = Reduce(storage.reduce).Sum(items[0], n / 2);
  __syncthreads();
  if (threadIdx.x < 32) {
    const int first_ten = WarpReduce(storage.warp).Sum(items[1], 10);
    if (threadIdx.x == 0) *totals = total + first_ten;
  }
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(sums, items, n);
}

int main() {
  int* sums = zeros<int>(40);
  int* totals = zeros<int>(1);
  summarise<<<1, 64>>>(ramp<int>(40), sums, totals, 40);
  return verify(sums, 40, [](int i) { return i * (i + 1) / 2; }) + verify_value(totals, 380 + 100);
}
