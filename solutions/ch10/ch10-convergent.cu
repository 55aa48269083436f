// The sum of up to 2,048 floats in one block, folded so that the active threads stay together.

__global__ void reduce(float* input, float* output) {
  int t = threadIdx.x;
  for (int stride = blockDim.x; stride >= 1; stride /= 2) {
    if (t < stride) input[t] += input[t + stride];
    __syncthreads();  // The next round reads what this one wrote.
  }
  if (t == 0) *output = input[0];
}

extern "C" void solve(float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
