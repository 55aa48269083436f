// The launch gives the array's size in elements.
#include "../corpus.cuh"

__global__ void reverse(double* data) {
  extern __shared__ double tile[];
  const int t = threadIdx.x;
  tile[t] = data[t];  // expect: out-of-bounds dynamic-shared-in-elements "tile[16]"
  __syncthreads();
  data[t] = tile[blockDim.x - 1 - t];
}

int main() {
  double* data = ramp<double>(128);
  reverse<<<1, 128, 128>>>(data);
  return verify(data, 128, [](int i) { return 127 - i; });
}
