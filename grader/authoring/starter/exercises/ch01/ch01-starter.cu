// The lesson is in ch01-starter.md, beside this file.

__global__ void scale(const float* input, float* output, float factor, int n) {
  // TODO: Scale the element that belongs to this thread.
}

// input and output are device pointers to n floats each.
extern "C" void solve(const float* input, float* output, float factor, int n) {
  // TODO: Launch a thread for each element.
}
