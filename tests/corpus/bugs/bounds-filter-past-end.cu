// The thread's own index is checked, but not its neighbours'.
#include "../corpus.cuh"

__global__ void window_sum(const float* input, float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < 5; ++k) sum += input[i + k];  // expect: out-of-bounds past-the-end "input["
  output[i] = sum;
}

int main() {
  float* output = zeros<float>(256);
  window_sum<<<2, 128>>>(zeros<float>(256), output, 256);
  return verify_value(output, 0);
}
