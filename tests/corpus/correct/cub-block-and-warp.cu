// CUB's block and warp primitives inside a student's kernel.
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "../corpus.cuh"

__global__ void primitives(int* data) {
  using Sort = cub::BlockRadixSort<int, 64, 1>;
  using Scan = cub::BlockScan<int, 64>;
  using Reduce = cub::BlockReduce<int, 64, cub::BLOCK_REDUCE_RAKING>;
  using OddWarp = cub::WarpReduce<int, 7>;
  __shared__ union {
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
    OddWarp::TempStorage warp;
  } storage;
  int t = threadIdx.x, key[1] = {data[63 - t]}, prefix;
  Sort(storage.sort).Sort(key, 0, 8);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(key[0], prefix);
  __syncthreads();
  int total = Reduce(storage.reduce).Sum(key[0]);
  __syncthreads();
  if (t < 7) total += OddWarp(storage.warp).Sum(key[0]);
  data[t] = t == 0 ? total : prefix;
}

int main() {
  int* data = ramp<int>(64);
  primitives<<<1, 64>>>(data);
  return verify(data, 64, [](int i) { return i == 0 ? 63 * 32 + 21 : i * (i + 1) / 2; });
}
