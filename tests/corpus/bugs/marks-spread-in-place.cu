// What a thread reads decides only whether it writes. With these inputs the answer is always right.
#include "../corpus.cuh"

constexpr int width = 64;

__global__ void spread(const int* in, int* out) {
  __shared__ int marks[width];
  int t = threadIdx.x;
  marks[t] = in[t];
  __syncthreads();
  if (marks[(t + 32) % width] != 0) marks[t] = 2;  // expect: race in-place "marks["
  __syncthreads();
  out[t] = marks[t];
}

int main() {
  int* ones = upload<int>(width, [](int) { return 1; });
  int* marks = zeros<int>(width);
  spread<<<1, width>>>(ones, marks);
  return verify(marks, width, [](int) { return 2; });
}
