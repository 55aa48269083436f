// Threads of different warps and blocks write the bytes of one word.
#include "../corpus.cuh"

__global__ void interleave(unsigned char* bytes) {
  __shared__ short halves[64];
  int t = threadIdx.x, mine = t % 32 * 2 + t / 32;
  halves[mine] = mine;
  bytes[2 * mine + blockIdx.x] = 2 * halves[mine] + blockIdx.x;
}

int main() {
  unsigned char* bytes = zeros<unsigned char>(128);
  interleave<<<2, 64>>>(bytes);
  return verify(bytes, 128, [](int i) { return i; });
}
