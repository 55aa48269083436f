// Many threads may store the same value, but the reader must still wait for them.
#include "../corpus.cuh"

__global__ void contains_odd(const int* in, int* out) {
  __shared__ int found;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  if (in[threadIdx.x] % 2 == 1) found = 1;
  out[threadIdx.x] = found;  // expect: race missing-barrier "found"
}

int main() {
  int* out = zeros<int>(128);
  contains_odd<<<1, 128>>>(ramp<int>(128), out);
  return verify(out, 128, [](int) { return 1; });
}
