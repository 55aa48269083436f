// Register tiling fetches the next plane one step ahead, and the last fetch is never used.
#include "../corpus.cuh"

__global__ void sweep(const float* input, float* output, int planes) {
  float previous = input[threadIdx.x], current = input[32 + threadIdx.x], next;
  float staged[2];
  for (int z = 1; z < planes; ++z) {
    if (z + 1 < planes) staged[z % 2] = input[(z + 1) * 32 + threadIdx.x];
    next = staged[z % 2];
    const float sum = previous + current + next;
    if (z + 1 < planes) output[(z - 1) * 32 + threadIdx.x] = sum;
    previous = current;
    current = next;
  }
}

int main() {
  float* output = zeros<float>(32);
  sweep<<<1, 32>>>(ramp<float>(96), output, 2);
  sweep<<<1, 32>>>(ramp<float>(96), output, 3);
  return verify(output, 32, [](int i) { return 3 * i + 96; });
}
