// Each phase touches disjoint pairs, and every thread that swaps sets the same flag.
#include "../corpus.cuh"

__global__ void phase(int* keys, int n, int parity, bool* swapped) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + parity;
  if (i + 1 >= n || keys[i] <= keys[i + 1]) return;
  int larger = keys[i];
  keys[i] = keys[i + 1];
  keys[i + 1] = larger;
  *swapped = true;
}

int main() {
  int* keys = upload<int>(160, [](int i) { return i ^ 3; });
  bool* swapped = zeros<bool>(1);
  for (int step = 0; step < 4; ++step) phase<<<2, 40>>>(keys, 160, step % 2, swapped);
  return verify(keys, 160, [](int i) { return i; });
}
