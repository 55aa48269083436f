// Three channels travel in a uchar4, and one half in a half2.
#include <cuda_fp16.h>

#include "../corpus.cuh"

__global__ void pixels(int* output) {
  __shared__ uchar4 tile[32];
  __shared__ __half2 pairs[32];
  const int t = threadIdx.x;
  uchar4 pixel;
  pixel.x = t;
  pixel.y = 1;
  pixel.z = 2;
  tile[t] = pixel;
  pairs[t].x = __int2half_rn(t);
  __syncthreads();
  const unsigned word = reinterpret_cast<const unsigned*>(tile)[31 - t];
  const __half2 doubled = __hadd2(pairs[31 - t], pairs[31 - t]);
  output[word & 0xff] = tile[31 - t].z + __half2int_rn(__low2half(doubled));
}

int main() {
  int* output = zeros<int>(32);
  pixels<<<1, 32>>>(output);
  return verify(output, 32, [](int i) { return 2 + 2 * i; });
}
