constexpr int PIECE = 6;

// Searches for the keys taken from b, and lets b win ties, which equal keys cannot show.
__global__ void merge(const int* a, const int* b, int* c, int m, int n) {
  const int end = m + n - static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) * PIECE;
  if (end <= 0) return;
  int j = max(0, end - m);
  for (int most = min(end, n); j < most;) {
    const int guess = (j + most + 1) / 2;
    if (b[guess - 1] <= a[end - guess]) {
      j = guess;
    } else {
      most = guess - 1;
    }
  }
  int i = end - j;
  for (int k = end - 1; k >= max(0, end - PIECE); --k) {
    c[k] = j == 0 || (i > 0 && a[i - 1] >= b[j - 1]) ? a[--i] : b[--j];
  }
}

extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  merge<<<(m + n) / (64 * PIECE) + 1, 64>>>(a, b, c, m, n);
}
