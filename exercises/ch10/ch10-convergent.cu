// A sum with full warps. The lesson is in ch10-convergent.md, beside this file.

// There are two elements for each thread.
__global__ void reduce(float* input, float* output) {
  int t = threadIdx.x;
  // TODO: Change the strides, the threads that add, and the elements that they add, so that the
  // active threads and their elements stay side by side.
  for (int stride = 1; stride <= blockDim.x; stride *= 2) {
    if (t % stride == 0) input[2 * t] += input[2 * t + stride];
    __syncthreads();
  }
  if (t == 0) *output = input[0];
}

// input and output are device pointers. input may be overwritten.
extern "C" void solve(float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
