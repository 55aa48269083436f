// The launch does not say how large the array is.
#include "../corpus.cuh"

__global__ void reverse(float* data) {
  extern __shared__ float tile[];
  const int t = threadIdx.x;
  tile[t] = data[t];  // expect: out-of-bounds dynamic-shared-omitted "tile[0]"
  __syncthreads();
  data[t] = tile[blockDim.x - 1 - t];
}

int main() {
  float* data = ramp<float>(128);
  reverse<<<1, 128>>>(data);
  return verify(data, 128, [](int i) { return 127 - i; });
}
