constexpr int BLOCK = 32;
constexpr int LONGEST_WINDOW = 300;

__global__ void analyse(const float* prices, float* mean, float* volatility, int days, int window) {
  __shared__ float tile[LONGEST_WINDOW + BLOCK];
  const int row = blockIdx.x * days;
  const int own = blockIdx.y * BLOCK;
  const int first = max(own - window + 1, 0);
  for (int d = first + threadIdx.x; d < min(own + BLOCK, days); d += BLOCK)
    tile[d - first] = prices[row + d];
  __syncthreads();
  const int day = own + threadIdx.x;
  if (day >= days) return;
  float count = 0;
  float average = 0;
  float squares = 0;
  for (int d = max(day - window + 1, 0); d <= day; ++d) {
    const float step = tile[d - first] - average;
    average += step / ++count;
    squares += step * (tile[d - first] - average);
  }
  mean[row + day] = average;
  volatility[row + day] = sqrtf(squares / count);
}

extern "C" void solve(const float* prices, float* mean, float* volatility, int series, int days,
                      int window) {
  const dim3 blocks(series, (days + BLOCK - 1) / BLOCK);
  analyse<<<blocks, BLOCK>>>(prices, mean, volatility, days, window);
}
