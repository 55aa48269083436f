// An inclusive scan of up to 1,024 floats. Each step doubles the stretch that an element covers.

constexpr int SIZE = 1024;

__global__ void scan(const float* input, float* output, int n) {
  __shared__ float sums[SIZE];
  int t = threadIdx.x;
  sums[t] = t < n ? input[t] : 0.0f;

  for (int stride = 1; stride < SIZE; stride *= 2) {
    __syncthreads();  // Nobody reads until the last step's sums are written.
    float earlier = t >= stride ? sums[t - stride] : 0.0f;
    __syncthreads();  // Nobody overwrites a sum until it has been read.
    if (t >= stride) sums[t] += earlier;
  }

  if (t < n) output[t] = sums[t];
}

extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, SIZE>>>(input, output, n);
}
