// Local alignment by anti-diagonals. The lesson is in ch16-smith-waterman.md, beside this file.

constexpr int THREADS = 128;
constexpr int MATCH = 3;
constexpr int MISMATCH = -4;
constexpr int GAP = -5;

// Computes the cells with i + j == wave, for i from first_row to last_row.
__global__ void fill_wave(const unsigned char* a, const unsigned char* b, int* scores, int n,
                          int wave, int first_row, int last_row) {
  // TODO: Find this thread's cell, and compute it from its three neighbours.
}

// scores is m x n and row-major. All pointers are device pointers.
extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  // TODO: For each wave, work out which rows it touches, and launch fill_wave.
}
