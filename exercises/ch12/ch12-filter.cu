// A stable filter. The lesson is in ch12-filter.md, beside this file.

// TODO: Write your kernel or kernels.

// input, output and count are device pointers. *count arrives holding garbage.
extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  // TODO: Pack the values greater than threshold into output, in order, and set *count.
}
