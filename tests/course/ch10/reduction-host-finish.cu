#include <vector>

__global__ void partial_sums(const float* input, float* partials, int n) {
  __shared__ float values[512];
  const int i = blockIdx.x * 512 + threadIdx.x;
  values[threadIdx.x] = i < n ? input[i] : 0;
  for (int stride = 256; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) values[threadIdx.x] += values[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = values[0];
}

extern "C" void solve(const float* input, float* output, int n) {
  if (n == 1) {
    cudaMemcpy(output, input, sizeof(float), cudaMemcpyDeviceToDevice);
    return;
  }
  std::vector<float> partials((n + 511) / 512);
  const size_t bytes = partials.size() * sizeof(float);
  float* d_partials = nullptr;
  cudaMalloc(&d_partials, bytes);
  partial_sums<<<partials.size(), 512>>>(input, d_partials, n);
  cudaMemcpy(partials.data(), d_partials, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_partials);
  float sum = 0;
  for (auto value = partials.rbegin(); value != partials.rend(); ++value) sum += *value;
  cudaMemcpy(output, &sum, sizeof sum, cudaMemcpyHostToDevice);
}
