// Local alignment with few launches. The lesson is in ch16-wavefront.md, beside this file.

constexpr int MATCH = 3;
constexpr int MISMATCH = -4;
constexpr int GAP = -5;

// TODO: Write your kernel or kernels.

// scores is m x n and row-major. All pointers are device pointers.
extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  // TODO: Fill the table.
}
