// The sum of up to 2,048 floats, as a tree of neighbours in one block.

__global__ void reduce(float* input, float* output) {
  int t = threadIdx.x;
  for (int stride = 1; stride <= blockDim.x; stride *= 2) {
    if (t % stride == 0) input[2 * t] += input[2 * t + stride];
    __syncthreads();  // The next round reads what this one wrote.
  }
  if (t == 0) *output = input[0];
}

extern "C" void solve(float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
