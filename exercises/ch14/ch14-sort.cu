// Radix sort. The lesson is in ch14-sort.md, beside this file.

// TODO: Write your kernels.

// input and output are device pointers.
extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  // TODO: Fill output with the n keys of input, in ascending order.
}
