// A launch for each anti-diagonal of tiles, and a barrier for each anti-diagonal within a tile.

constexpr int TILE = 32;

__global__ void fill_tiles(const unsigned char* a, const unsigned char* b, int* scores, int m,
                           int n, int wave, int first) {
  __shared__ int tile[TILE + 1][TILE + 2];
  int top = (first + blockIdx.x) * TILE;
  int left = wave * TILE - top;
  int t = threadIdx.x;
  auto known = [&](int i, int j) {
    return i >= 0 && j >= 0 && i < m && j < n ? scores[i * n + j] : 0;
  };
  tile[0][t + 1] = known(top - 1, left + t);
  tile[t + 1][0] = known(top + t, left - 1);
  if (t == 0) tile[0][0] = known(top - 1, left - 1);
  __syncthreads();

  for (int step = 0; step < 2 * TILE - 1; ++step) {
    int c = step - t;
    if (c >= 0 && c < TILE && top + t < m && left + c < n) {
      int paired = tile[t][c] + (a[top + t] == b[left + c] ? 3 : -4);
      tile[t + 1][c + 1] = max(max(paired, 0), max(tile[t][c + 1], tile[t + 1][c]) - 5);
    }
    __syncthreads();
  }
  for (int r = 0; r < TILE && top + r < m && left + t < n; ++r)
    scores[(top + r) * n + left + t] = tile[r + 1][t + 1];
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* scores, int m, int n) {
  int rows = (m + TILE - 1) / TILE;
  int columns = (n + TILE - 1) / TILE;
  for (int wave = 0; wave < rows + columns - 1; ++wave) {
    int first = max(0, wave - columns + 1);
    fill_tiles<<<min(wave, rows - 1) - first + 1, TILE>>>(a, b, scores, m, n, wave, first);
  }
}
