// A second right answer, which shows that the problem accepts more than the solution.

__global__ void scale(const float* input, float* output, double factor, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    output[i] = input[i] * factor;
  }
}

extern "C" void solve(const float* input, float* output, float factor, int n) {
  scale<<<120, 128>>>(input, output, factor, n);
}
