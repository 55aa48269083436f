// Odd-even transposition sort in one block: n phases of swaps between neighbours.

constexpr int MAX_KEYS = 256;
constexpr int THREADS = MAX_KEYS / 2;  // one for each pair

__global__ void odd_even_sort(const unsigned* input, unsigned* output, int n) {
  __shared__ unsigned keys[MAX_KEYS];
  for (int i = threadIdx.x; i < n; i += THREADS) keys[i] = input[i];
  __syncthreads();

  for (int phase = 0; phase < n; ++phase) {
    int left = 2 * threadIdx.x + phase % 2;
    if (left + 1 < n) {
      unsigned first = keys[left];
      unsigned second = keys[left + 1];
      if (first > second) {
        keys[left] = second;
        keys[left + 1] = first;
      }
    }
    __syncthreads();  // In the next phase, one of these keys belongs to another thread.
  }

  for (int i = threadIdx.x; i < n; i += THREADS) output[i] = keys[i];
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  odd_even_sort<<<1, THREADS>>>(input, output, n);
}
