// Small kernels whose counts can be worked out on paper. Prints a label for each launch.
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio>

__constant__ float table[32];

__global__ void arithmetic(float* data) {
  const float x = data[threadIdx.x];
  data[threadIdx.x] = __frcp_rn(__fadd_rn(__fmaf_rn(x, x, 1), __fmul_rn(x, 3)));
}

__global__ void splitting(float* data) {
  if (threadIdx.x < 40) atomicAdd(data + threadIdx.x % 4, 1);
}

__global__ void cooperating(float* data) {
  __shared__ int bins[2];
  if (threadIdx.x < 2) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 2], __shfl_xor_sync(~0U, threadIdx.x, 1));
  __syncwarp();
  __threadfence();
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = bins[0] + __ballot_sync(~0U, threadIdx.x % 3 == 0);
}

__global__ void other_spaces(float* data, cudaTextureObject_t texture) {
  float own[8];
  for (int i = 0; i < 8; ++i) own[i] = i;
  data[threadIdx.x] =
      own[threadIdx.x % 8] + table[threadIdx.x % 4] + tex1Dfetch<float>(texture, threadIdx.x);
}

__global__ void copying(float4* data) {
  extern __shared__ float4 staged[];
  __pipeline_memcpy_async(&staged[threadIdx.x], &data[threadIdx.x], sizeof(float4));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  data[threadIdx.x] = staged[threadIdx.x];
}

__global__ void tensor(float* data) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(a, 1);
  fill_fragment(b, 1);
  fill_fragment(c, 0);
  mma_sync(c, a, b, c);
  store_matrix_sync(data, c, 16, mem_row_major);
}

int main() {
  constexpr int bytes = 256 * sizeof(float);
  float *data, *other, *host;
  cudaMalloc(&data, bytes);
  cudaMalloc(&other, bytes);
  cudaMallocHost(&host, bytes);
  cudaMemset(data, 0, bytes);
  cudaMemset(other, 0, bytes);
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {other, cudaCreateChannelDesc<float>(), bytes};
  const cudaTextureDesc how{};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);

  arithmetic<<<1, 40>>>(data);
  splitting<<<1, 96>>>(data);
  cooperating<<<3, 64>>>(data);
  other_spaces<<<1, 32>>>(data, texture);
  copying<<<1, 32, 512>>>(reinterpret_cast<float4*>(data));
  tensor<<<1, 32>>>(data);
  std::puts("arithmetic\nsplitting\ncooperating\nother-spaces\ncopying\ntensor");

  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMemcpyAsync(host, other, bytes, cudaMemcpyDeviceToHost, first);
  arithmetic<<<1, 32, 0, second>>>(data);
  arithmetic<<<1, 32, 0, first>>>(other);
  std::puts("beside-copy\nafter-copy");
  return cudaDeviceSynchronize() != cudaSuccess;
}
