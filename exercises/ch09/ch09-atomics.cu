// A histogram of bytes. The lesson is in ch09-atomics.md, beside this file.

constexpr int BINS = 256;
constexpr int THREADS = 1024;

__global__ void histogram(const unsigned char* input, unsigned* bins, int n) {
  // TODO: Find this thread's byte, if it has one, and count it in its bin.
}

// input and bins are device pointers. bins arrives holding garbage.
extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  // TODO: Make all BINS counts start from zero.

  histogram<<<(n + THREADS - 1) / THREADS, THREADS>>>(input, bins, n);
}
