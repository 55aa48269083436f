// Pointers before the start and past the end are formed, and never followed.
#include "../corpus.cuh"

__device__ int sum_backwards(const int* first, const int* end) {
  int sum = 0;
  while (end != first) sum += *--end;
  return sum;
}

__global__ void sums(const int* input, int* output, int n) {
  __shared__ int tile[32];
  int first[2] = {1, 2};
  int second[3] = {3, 4, 5};
  const int t = threadIdx.x;
  const int* from_one = input - 1;
  tile[t] = from_one[t + 1];
  __syncthreads();
  int sum = sum_backwards(first, first + 2) + sum_backwards(second, &second[3]);
  for (const int value : second) sum -= value;
  output[t] = sum + sum_backwards(tile, tile + 32) - sum_backwards(input, input + n);
}

int main() {
  int* output = zeros<int>(32);
  sums<<<1, 32>>>(ramp<int>(32), output, 32);
  return verify(output, 32, [](int) { return 3; });
}
