// Moving averages. The lesson is in ch05-moving-average.md, beside this file.

__global__ void moving_statistics(const float* prices, float* mean, float* volatility, int days,
                                  int window) {
  // TODO: Load this block's days, and the halo before them, into shared memory.

  // TODO: Compute the mean and the volatility of this thread's day from that tile.
}

// prices, mean and volatility are device arrays, with a row of `days` floats for each series.
extern "C" void solve(const float* prices, float* mean, float* volatility, int series, int days,
                      int window) {
  // TODO: Launch a row of blocks for each series, each with room for its tile.
}
