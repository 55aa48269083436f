__global__ void apply(const float* input, const float* filter, float* output, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int source = min(i + radius, n - 1); source >= max(i - radius, 0); --source) {
    sum += __fmul_rn(input[source], filter[source - i + radius]);
  }
  output[i] = sum;
}

extern "C" void solve(const float* input, const float* filter, float* output, int n, int radius) {
  apply<<<(n + 127) / 128, 128>>>(input, filter, output, n, radius);
}
