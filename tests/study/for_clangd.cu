// What the course uses of CUDA, for an editor to understand. It is never run.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <vector>

__constant__ float weights[9];

__global__ void kernel(const float* __restrict__ in, float* out, int n) {
  __shared__ float tile[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n > 0);
  tile[threadIdx.x] = sqrtf(in[i]) + __expf(1) + rsqrtf(2) + min(i, n) + __ldg(in);
  __syncthreads();
  float4 four = make_float4(1, 2, 3, __half2float(__float2half(4)));
  atomicAdd(out, __shfl_down_sync(~0u, tile[0], warpSize) + __popc(__ballot_sync(~0u, 1)) + four.x);
  cooperative_groups::this_thread_block().sync();
  printf("%d", i);
}

extern "C" void solve(const float* in, float* out, int n) {
  std::vector<float> host(9, std::sqrt(2.0f));
  cudaMemcpyToSymbol(weights, host.data(), sizeof weights);
  kernel<<<dim3(min(n, 3)), 32>>>(in, out, n);
}
