// A fast histogram of bytes. The lesson is in ch09-histogram.md, beside this file.

// TODO: Write your kernel or kernels.

// input and bins are device pointers. bins has 256 elements, and arrives holding garbage.
extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  // TODO: Make bins[v] the number of elements of input that equal v.
}
