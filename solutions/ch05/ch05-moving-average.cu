// Moving mean and volatility: a block takes a stretch of one series, and the halo before it.

__global__ void moving_statistics(const float* prices, float* mean, float* volatility, int days,
                                  int window) {
  extern __shared__ float tile[];
  int halo = window - 1;
  int row_start = blockIdx.y * days;
  int first_day = blockIdx.x * blockDim.x;

  // The tile is longer than the block, so some threads load more than once.
  for (int i = threadIdx.x; i < halo + blockDim.x; i += blockDim.x) {
    int source = first_day - halo + i;
    if (source >= 0 && source < days) {
      tile[i] = prices[row_start + source];
    }
  }
  __syncthreads();

  // Only now may the spare threads leave: they have helped with the loading.
  int day = first_day + threadIdx.x;
  if (day >= days) return;

  // An early day's window stops at day 0, so the gaps in the tile are never read.
  int count = min(window, day + 1);
  int today = halo + threadIdx.x;

  float sum = 0.0f;
  for (int back = 0; back < count; ++back) {
    sum += tile[today - back];
  }
  float average = sum / count;

  float squares = 0.0f;
  for (int back = 0; back < count; ++back) {
    float distance = tile[today - back] - average;
    squares += distance * distance;
  }
  mean[row_start + day] = average;
  volatility[row_start + day] = sqrtf(squares / count);
}

extern "C" void solve(const float* prices, float* mean, float* volatility, int series, int days,
                      int window) {
  int threads = 256;
  dim3 blocks((days + threads - 1) / threads, series);
  size_t bytes = (window - 1 + threads) * sizeof(float);
  moving_statistics<<<blocks, threads, bytes>>>(prices, mean, volatility, days, window);
}
