// Read, wait, write; but nothing separates the write from the next step's read.
#include "../corpus.cuh"

__global__ void scan(float* values) {
  __shared__ float prefix[96];
  int i = threadIdx.x;
  prefix[i] = values[i];
  __syncthreads();
  for (int reach = 1; reach < 96; reach *= 2) {
    float left = i >= reach ? prefix[i - reach] : 0;  // expect: race missing-barrier "prefix["
    __syncthreads();
    prefix[i] += left;
  }
  values[i] = prefix[i];
}

int main() {
  float* values = ramp<float>(96);
  scan<<<1, 96>>>(values);
  return verify(values, 96, [](int i) { return i * (i + 1) / 2; });
}
