// Vector addition. The lesson is in ch02-vector-add.md, beside this file.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // TODO: Work out which element belongs to this thread.

  // TODO: If that element exists, add it.
}

// a, b and c are device pointers to n floats each.
extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 256;
  int blocks = 1;  // TODO: Launch enough blocks to give every element a thread.
  vector_add<<<blocks, threads>>>(a, b, c, n);
}
