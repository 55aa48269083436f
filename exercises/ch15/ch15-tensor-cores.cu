// Tensor cores. The lesson is in ch15-tensor-cores.md, beside this file.
#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int TILE = 128;  // a block computes TILE x TILE outputs
constexpr int DEPTH = 32;  // a phase covers this much of k
constexpr int PAD = 8;     // spreads a fragment's rows over the banks
constexpr int DOWN = 2;    // a warp computes DOWN x ACROSS fragments
constexpr int ACROSS = 4;
constexpr int WARPS_ACROSS = TILE / (16 * ACROSS);
constexpr int THREADS = 32 * WARPS_ACROSS * TILE / (16 * DOWN);

// The whole block copies HEIGHT x WIDTH floats from a matrix with rows of `stride`, as halves.
template <int HEIGHT, int WIDTH>
__device__ void load_tile(half (*tile)[WIDTH + PAD], const float* corner, int stride) {
#pragma unroll
  for (int first = 0; first < HEIGHT * WIDTH; first += 4 * THREADS) {
    int row = (first + 4 * threadIdx.x) / WIDTH;
    int column = (first + 4 * threadIdx.x) % WIDTH;
    float4 quad = *reinterpret_cast<const float4*>(corner + row * stride + column);
    half2* pairs = reinterpret_cast<half2*>(&tile[row][column]);
    pairs[0] = __floats2half2_rn(quad.x, quad.y);
    pairs[1] = __floats2half2_rn(quad.z, quad.w);
  }
}

__global__ void __launch_bounds__(THREADS)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* c, int n, int k) {
  __shared__ __align__(32) half a_tile[TILE][DEPTH + PAD];
  __shared__ __align__(32) half b_tile[DEPTH][TILE + PAD];

  // This warp's patch, within the block's outputs.
  int warp = threadIdx.x / 32;
  int top = warp / WARPS_ACROSS * 16 * DOWN;
  int left = warp % WARPS_ACROSS * 16 * ACROSS;

  // TODO: Declare the warp's DOWN x ACROSS accumulators, and clear them.

  for (int start = 0; start < k; start += DEPTH) {
    load_tile<TILE, DEPTH>(a_tile, a + blockIdx.y * TILE * k + start, k);
    load_tile<DEPTH, TILE>(b_tile, b + start * n + blockIdx.x * TILE, n);
    __syncthreads();  // Nobody reads the tiles until everybody has filled them.

    // TODO: For each 16 of DEPTH, load fragments of both tiles and multiply them.

    __syncthreads();  // Nobody refills the tiles until everybody has read them.
  }

  // TODO: Store the accumulators in c.
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 blocks(n / TILE, m / TILE);
  matmul<<<blocks, THREADS>>>(a, b, c, n, k);
}
