// The fence comes before the data that it should publish.
#include "../corpus.cuh"

__global__ void chain(int* ticket, int* ready, int* values) {
  int block = atomicAdd(ticket, 1), before = 0;
  if (block > 0) {
    for (int tries = 0; tries < 100000 && atomicAdd(&ready[block - 1], 0) == 0;) ++tries;
    __threadfence();
    before = values[block - 1];
  }
  __threadfence();
  values[block] = before + 1;  // expect: race missing-fence "values["
  atomicExch(&ready[block], 1);
}

int main() {
  int* values = zeros<int>(4);
  chain<<<4, 1>>>(zeros<int>(1), zeros<int>(4), values);
  return verify(values, 4, [](int i) { return i + 1; });
}
