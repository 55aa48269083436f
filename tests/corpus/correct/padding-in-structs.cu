// Whole structs are copied through local, shared and global memory, with their padding.
#include "../corpus.cuh"

struct Best {
  char found;
  double value;
  int index;
};

__device__ Best better(Best a, Best b) {
  return b.found && (!a.found || b.value > a.value) ? b : a;
}

__global__ void argmax(const double* input, Best* result, int n) {
  __shared__ Best partial[32];
  const int t = threadIdx.x;
  Best mine;
  mine.found = t < n;
  if (t < n) {
    mine.value = input[t];
    mine.index = t;
  }
  partial[t] = mine;
  for (int stride = 16; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] = better(partial[t], partial[t + stride]);
  }
  if (t == 0) *result = partial[0];
}

int main() {
  Best* result = nullptr;
  cudaMalloc(&result, sizeof(Best));
  argmax<<<1, 32>>>(ramp<double>(20), result, 20);
  Best best;
  cudaMemcpy(&best, result, sizeof(Best), cudaMemcpyDeviceToHost);
  return best.index != 19;
}
