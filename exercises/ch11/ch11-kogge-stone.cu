// An inclusive scan by doubling. The lesson is in ch11-kogge-stone.md, beside this file.

constexpr int SIZE = 1024;

__global__ void scan(const float* input, float* output, int n) {
  __shared__ float sums[SIZE];
  int t = threadIdx.x;
  sums[t] = t < n ? input[t] : 0.0f;

  // TODO: For each stride, add the element that far to the left, with the barriers that it takes.

  if (t < n) output[t] = sums[t];
}

// input and output are device pointers.
extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, SIZE>>>(input, output, n);
}
