// The whole round trip: allocate, copy in, launch, copy out, free.
#include <cstdio>

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    c[i] = a[i] + b[i];
  }
}

// Every CUDA call returns an error code, and says nothing unless you look at it.
void check(cudaError_t error, const char* step) {
  if (error != cudaSuccess) {
    printf("%s failed: %s\n", step, cudaGetErrorString(error));
  }
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  // CUDA counts in bytes, not in elements.
  size_t bytes = n * sizeof(float);

  float* d_a = nullptr;
  float* d_b = nullptr;
  float* d_c = nullptr;
  check(cudaMalloc(&d_a, bytes), "allocating a");
  check(cudaMalloc(&d_b, bytes), "allocating b");
  check(cudaMalloc(&d_c, bytes), "allocating c");

  // c is only written, so it need not travel to the GPU.
  check(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice), "copying a");
  check(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice), "copying b");

  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  vector_add<<<blocks, threads>>>(d_a, d_b, d_c, n);
  check(cudaGetLastError(), "launching");

  // This copy waits for the kernel to finish.
  check(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost), "copying c");

  check(cudaFree(d_a), "freeing a");
  check(cudaFree(d_b), "freeing b");
  check(cudaFree(d_c), "freeing c");
}
