constexpr int STRETCH = 32;

__device__ bool ends_run(const int* input, int i, int n) {
  return i == n - 1 || input[i] < input[i + 1];
}

__global__ void count_ends(const int* input, int* sums, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t * STRETCH >= n) return;
  int ends = 0;
  for (int i = t * STRETCH; i < min(n, (t + 1) * STRETCH); ++i) ends += ends_run(input, i, n);
  sums[t] = ends;
}

__global__ void add_earlier(const int* from, int* to, int length, int stride) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < length) to[t] = from[t] + (t >= stride ? from[t - stride] : 0);
}

__global__ void store_backwards(const int* input, int* output, const int* sums, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t * STRETCH >= n) return;
  int place = sums[t];
  for (int i = min(n, (t + 1) * STRETCH) - 1; i >= t * STRETCH; --i) {
    if (ends_run(input, i, n)) output[--place] = input[i];
  }
}

extern "C" void solve(const int* input, int* output, int* count, int n) {
  const int length = (n + STRETCH - 1) / STRETCH;
  const int blocks = (length + 63) / 64;
  int* sums[2];
  for (int*& buffer : sums) cudaMalloc(&buffer, length * sizeof(int));
  count_ends<<<blocks, 64>>>(input, sums[0], n);
  int now = 0;
  for (int stride = 1; stride < length; stride *= 2, now = 1 - now) {
    add_earlier<<<blocks, 64>>>(sums[now], sums[1 - now], length, stride);
  }
  store_backwards<<<blocks, 64>>>(input, output, sums[now], n);
  cudaMemcpy(count, sums[now] + length - 1, sizeof(int), cudaMemcpyDeviceToDevice);
  for (int* buffer : sums) cudaFree(buffer);
}
