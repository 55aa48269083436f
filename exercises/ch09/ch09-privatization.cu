// A histogram with private bins. The lesson is in ch09-privatization.md, beside this file.

constexpr int BINS = 256;
constexpr int THREADS = 1024;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  // TODO: Declare this block's bins in shared memory, and clear them.

  // TODO: Count this thread's byte there, if it has one.

  // TODO: Add the block's counts to bins.
}

// input and bins are device pointers. bins arrives holding garbage.
extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned));
  histogram<<<(n + THREADS - 1) / THREADS, THREADS>>>(input, bins, n);
}
