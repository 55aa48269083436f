// Two buffers need only one barrier for each step.
#include "../corpus.cuh"

__global__ void scan(int* data) {
  __shared__ int buffers[2][128];
  int t = threadIdx.x, from = 0;
  buffers[0][t] = data[t];
  for (int stride = 1; stride < 128; stride *= 2, from ^= 1) {
    __syncthreads();
    buffers[from ^ 1][t] = buffers[from][t] + (t >= stride ? buffers[from][t - stride] : 0);
  }
  data[t] = buffers[from][t];
}

int main() {
  int* data = ramp<int>(128);
  scan<<<1, 128>>>(data);
  return verify(data, 128, [](int i) { return i * (i + 1) / 2; });
}
