// A warp stores a tensor-core fragment and reads it back with no __syncwarp() between.
#include <mma.h>

#include "../corpus.cuh"

__global__ void spill(float* out) {
  using namespace nvcuda;
  __shared__ __align__(32) float tile[256];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 3.0f);
  wmma::store_matrix_sync(tile, sums, 16, wmma::mem_row_major);
  out[threadIdx.x] = tile[255 - threadIdx.x];  // expect note: race shuffle-as-barrier "tile["
}

int main() {
  float* out = zeros<float>(32);
  spill<<<1, 32>>>(out);
  return verify(out, 32, [](int) { return 3; });
}
