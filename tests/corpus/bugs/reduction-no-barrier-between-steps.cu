// A reduction tree with no barrier between its levels.
#include "../corpus.cuh"

__global__ void reduce(const int* in, int* out) {
  __shared__ int partial[256];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  for (int stride = 128; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];  // expect: race missing-barrier "partial["
  }
  if (t == 0) *out = partial[0];
}

int main() {
  int* out = zeros<int>(1);
  reduce<<<1, 256>>>(ramp<int>(256), out);
  return verify_value(out, 255 * 128);
}
