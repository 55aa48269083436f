__global__ void gather(const int* input, int* output, int* count, int n, int threshold) {
  __shared__ int list[512];
  __shared__ int length, start;
  if (threadIdx.x == 0) length = 0;
  __syncthreads();
  for (int j = threadIdx.x; j < 512; j += blockDim.x) {
    const int i = n - 1 - static_cast<int>(blockIdx.x) * 512 - j;
    if (i >= 0 && input[i] > threshold) list[atomicAdd(&length, 1)] = input[i];
  }
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(count, length);
  __syncthreads();
  for (int j = threadIdx.x; j < length; j += blockDim.x) output[start + j] = list[j];
}

extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  cudaMemset(count, 0, sizeof(int));
  gather<<<(n + 511) / 512, 128>>>(input, output, count, n, threshold);
}
