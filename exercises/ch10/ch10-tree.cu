// A sum as a tree, in one block. The lesson is in ch10-tree.md, beside this file.

// There are two elements for each thread.
__global__ void reduce(float* input, float* output) {
  // TODO: Loop over the strides. In each round, the threads that are still in add one pair.

  // TODO: Have one thread store the sum.
}

// input and output are device pointers. input may be overwritten.
extern "C" void solve(float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
