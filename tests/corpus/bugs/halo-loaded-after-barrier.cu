// The barrier comes before the halo has been loaded.
#include "../corpus.cuh"

__global__ void smooth(const float* in, float* out, int n) {
  __shared__ float tile[68];
  int t = threadIdx.x, i = blockIdx.x * 64 + t;
  tile[t + 2] = in[i];
  __syncthreads();
  if (t < 2) {
    tile[t] = i >= 2 ? in[i - 2] : 0;
    tile[t + 66] = i + 64 < n ? in[i + 64] : 0;
  }
  out[i] = tile[t] + tile[t + 4];  // expect: race missing-barrier "tile[6"
}

int main() {
  float* out = zeros<float>(128);
  smooth<<<2, 64>>>(ramp<float>(128), out, 128);
  return verify(out, 128, [](int i) { return (i >= 2 ? i - 2 : 0) + (i < 126 ? i + 2 : 0); });
}
