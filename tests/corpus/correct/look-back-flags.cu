// A single-pass scan of block totals, with volatile flags and fences on both sides.
#include "../corpus.cuh"

__global__ void scan(int* ticket, volatile int* state, int* own, int* inclusive) {
  int block = atomicAdd(ticket, 1), before = 0;
  own[block] = block;
  __threadfence();
  state[block] = 1;
  for (int earlier = block - 1; earlier >= 0; --earlier) {
    int seen = 0;
    while (seen == 0) seen = state[earlier];
    __threadfence();
    before += seen == 2 ? inclusive[earlier] : own[earlier];
    if (seen == 2) break;
  }
  inclusive[block] = before + block;
  __threadfence();
  state[block] = 2;
}

int main() {
  int* inclusive = zeros<int>(200);
  scan<<<200, 1>>>(zeros<int>(1), zeros<int>(200), zeros<int>(200), inclusive);
  return verify(inclusive, 200, [](int i) { return i * (i + 1) / 2; });
}
