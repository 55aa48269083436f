#include <cmath>
#include <vector>

constexpr int PATHS_PER_THREAD = 16;

__device__ float draw(unsigned state) {
  state = (state ^ (state >> 16)) * 0x85EBCA6Bu;
  state = (state ^ (state >> 13)) * 0xC2B2AE35u;
  return ((state >> 9) + 0.5f) * 0x1p-23f;
}

// Each thread takes neighbouring paths, and works with the share's discounted price.
__global__ void simulate(float* sums, float spot, float strike, float spread, unsigned seed,
                         int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int path = thread * PATHS_PER_THREAD; path < min((thread + 1) * PATHS_PER_THREAD, n);
       ++path) {
    const unsigned state = seed + 2u * path * 0x9E3779B9u;
    const float z = sqrtf(-2 * logf(draw(state))) * cospif(2 * draw(state + 0x9E3779B9u));
    const float share = spot * __expf(spread * (z - spread / 2));
    if (share > strike) sum += share - strike;
  }
  sums[thread] = sum;
}

extern "C" void solve(float* price, float spot, float strike, float rate, float volatility,
                      float years, unsigned seed, int n) {
  const int blocks = (n - 1) / (32 * PATHS_PER_THREAD) + 1;
  std::vector<float> sums(32 * blocks);
  float* d_sums = nullptr;
  cudaMalloc(&d_sums, sums.size() * sizeof(float));
  simulate<<<blocks, 32>>>(d_sums, spot, strike * expf(-rate * years), volatility * sqrtf(years),
                           seed, n);
  cudaMemcpy(sums.data(), d_sums, sums.size() * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_sums);
  double total = 0;
  for (const float sum : sums) total += sum;
  const float average = total / n;
  cudaMemcpy(price, &average, sizeof average, cudaMemcpyHostToDevice);
}
