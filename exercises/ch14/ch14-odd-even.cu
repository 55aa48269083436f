// Odd-even transposition sort. The lesson is in ch14-odd-even.md, beside this file.

constexpr int MAX_KEYS = 256;
constexpr int THREADS = MAX_KEYS / 2;  // one for each pair

__global__ void odd_even_sort(const unsigned* input, unsigned* output, int n) {
  __shared__ unsigned keys[MAX_KEYS];
  for (int i = threadIdx.x; i < n; i += THREADS) keys[i] = input[i];
  __syncthreads();

  // TODO: Sort keys[0..n) in phases. In each, this thread compares one pair, if it has one.

  for (int i = threadIdx.x; i < n; i += THREADS) output[i] = keys[i];
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  odd_even_sort<<<1, THREADS>>>(input, output, n);
}
