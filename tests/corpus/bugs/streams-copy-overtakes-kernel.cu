// The result is copied back in a stream that does not wait for the kernel.
#include "../corpus.cuh"

__global__ void fill(float* data) {
  data[threadIdx.x] = 1;
}

int main() {
  float *data = zeros<float>(64), *host;
  cudaMallocHost(&host, 256);
  cudaStream_t work, io;
  cudaStreamCreate(&work);
  cudaStreamCreate(&io);
  fill<<<1, 64, 0, work>>>(data);
  cudaMemcpyAsync(host, data, 256, cudaMemcpyDefault, io);  // expect: race between-streams
  cudaDeviceSynchronize();
  return host[0] == 1 ? 0 : 1;
}
