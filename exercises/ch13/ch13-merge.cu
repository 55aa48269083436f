// A fast merge. The lesson is in ch13-merge.md, beside this file.

// TODO: Write your kernel or kernels.

// a has m keys and b has n, both ascending. c has room for m + n. All are device pointers.
extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  // TODO: Merge a and b into c.
}
