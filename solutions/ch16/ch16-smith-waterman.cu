// Local alignment, with a launch for each anti-diagonal of the table.

constexpr int THREADS = 128;
constexpr int MATCH = 3;
constexpr int MISMATCH = -4;
constexpr int GAP = -5;

// Computes the cells with i + j == wave, for i from first_row to last_row.
__global__ void fill_wave(const unsigned char* a, const unsigned char* b, int* scores, int n,
                          int wave, int first_row, int last_row) {
  int i = first_row + blockIdx.x * blockDim.x + threadIdx.x;
  int j = wave - i;
  if (i > last_row) return;

  int above = i > 0 ? scores[(i - 1) * n + j] : 0;
  int left = j > 0 ? scores[i * n + j - 1] : 0;
  int diagonal = i > 0 && j > 0 ? scores[(i - 1) * n + j - 1] : 0;
  int paired = diagonal + (a[i] == b[j] ? MATCH : MISMATCH);
  scores[i * n + j] = max(max(paired, 0), max(above, left) + GAP);
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  for (int wave = 0; wave < m + n - 1; ++wave) {
    // The right edge of the table cuts a wave off at the top, and the bottom edge below.
    int first_row = max(0, wave - (n - 1));
    int last_row = min(wave, m - 1);
    int blocks = (last_row - first_row) / THREADS + 1;
    fill_wave<<<blocks, THREADS>>>(a, b, scores, n, wave, first_row, last_row);
  }
}
