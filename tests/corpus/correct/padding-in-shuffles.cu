// Only lane 0's value is ever set, and only it is fetched. In the sum, unused lanes hold garbage.
#include "../corpus.cuh"

__global__ void share(const int* input, int* output) {
  __shared__ int partial[32];
  const int lane = threadIdx.x;
  int base;
  if (lane == 0) base = input[5];
  base = __shfl_sync(0xffffffff, base, 0);
  if (lane < 8) partial[lane] = input[lane];
  __syncwarp();
  int sum = partial[lane];
  for (int offset = 4; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  output[lane] = base + __shfl_sync(0xffffffff, sum, 0);
}

int main() {
  int* output = zeros<int>(32);
  share<<<1, 32>>>(ramp<int>(8), output);
  return verify(output, 32, [](int) { return 5 + 28; });
}
