// A tiled merge peeks at the head of a run that is used up, and a short-circuit ignores it.
#include "../corpus.cuh"

__global__ void merge(const int* a, int m, const int* b, int n, int* c) {
  __shared__ int as[32], bs[32];
  const int t = threadIdx.x;
  if (t < m) as[t] = a[t];
  if (t < n) bs[t] = b[t];
  __syncthreads();
  int i = 0, j = 0, head = 0;
  for (int k = 0; k <= t && k < m + n; ++k) {
    const int x = as[i], y = bs[j];
    const bool take_a = (j >= n) | ((i < m) & (x <= y));
    head = take_a ? x : y;
    i += take_a;
    j += !take_a;
  }
  if (t < m + n) c[t] = head;
}

int main() {
  int* c = zeros<int>(20);
  merge<<<1, 32>>>(ramp<int>(10), 10, ramp<int>(10), 10, c);
  return verify(c, 20, [](int i) { return i / 2; });
}
