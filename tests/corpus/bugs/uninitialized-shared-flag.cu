// The flag is set on one path only, and then decides a branch.
#include "../corpus.cuh"

__global__ void any_negative(const int* input, int* answer) {
  __shared__ int found;
  if (input[threadIdx.x] < 0) found = 1;
  __syncthreads();
  if (threadIdx.x == 0 && found) {  // expect: uninitialized never-filled "found"
    *answer = 1;
  }
}

int main() {
  int* answer = zeros<int>(1);
  any_negative<<<1, 64>>>(ramp<int>(64), answer);
  return verify_value(answer, 0);
}
