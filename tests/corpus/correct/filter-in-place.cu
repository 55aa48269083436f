// A block overwrites earlier blocks' inputs once their counts, which depend on those, have come.
#include "../corpus.cuh"

__global__ void drop_odd(int* data, int* ticket, volatile int* kept_plus_one) {
  int block = atomicAdd(ticket, 1), value = data[block], before = 1;
  if (block > 0) {
    while ((before = kept_plus_one[block - 1]) == 0) continue;
  }
  kept_plus_one[block] = before + (value % 2 == 0);
  if (value % 2 == 0) data[before - 1] = value;  // expect note: race overwrite-after-flag "data["
}

int main() {
  int* data = ramp<int>(16);
  drop_odd<<<16, 1>>>(data, zeros<int>(1), zeros<int>(16));
  return verify(data, 8, [](int i) { return 2 * i; });
}
