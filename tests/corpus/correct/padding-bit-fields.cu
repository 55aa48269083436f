// Setting a bit-field or a byte reads the rest of its word, which has no value yet.
#include "../corpus.cuh"

struct Cell {
  unsigned direction : 2;
  unsigned score : 14;
};

__global__ void trace(int* output, int field) {
  __shared__ Cell cells[32];
  __shared__ unsigned words[32];
  const int t = threadIdx.x;
  cells[t].direction = t % 4;
  cells[t].score = t;
  words[t] = (words[t] & ~(0xffu << 8 * field)) | (t << 8 * field);
  Cell mine;
  mine.direction = 1;
  __syncthreads();
  const Cell other = cells[31 - t];
  const unsigned byte = words[31 - t] >> 8 * field & 0xff;
  if (other.direction < 4 * mine.direction) output[byte] = other.score;
}

int main() {
  int* output = zeros<int>(32);
  trace<<<1, 32>>>(output, 1);
  return verify(output, 32, [](int i) { return i; });
}
