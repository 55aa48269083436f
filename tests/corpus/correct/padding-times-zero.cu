// Only one of the two tiles is padded with zeros: integer gaps in the other cannot matter.
#include "../corpus.cuh"

__global__ void dot(const int* a, const int* b, int* result, int n) {
  __shared__ int as[32], bs[32];
  const int t = threadIdx.x;
  as[t] = t < n ? a[t] : 0;
  if (t < n) bs[t] = b[t];
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < 32; ++k) sum += as[k] * bs[k];
  if (t == 0) *result = sum;
}

int main() {
  int* result = zeros<int>(1);
  dot<<<1, 32>>>(ramp<int>(5), ramp<int>(5), result, 5);
  return verify_value(result, 30);
}
