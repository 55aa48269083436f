// A call option's price by simulation. The payoffs are summed as they are made, and never stored.
#include <cmath>

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int MAX_BLOCKS = 2048;

// The random number at position `counter` of the sequence `seed`: above 0 and below 1.
__device__ float uniform(unsigned seed, unsigned counter) {
  unsigned bits = seed + counter * 0x9E3779B9u;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
  return ((bits >> 9) + 0.5f) / (1 << 23);
}

// Two uniform numbers make a normal one, by the Box-Muller transform.
__device__ float normal(unsigned seed, int path) {
  float radius = sqrtf(-2.0f * logf(uniform(seed, 2 * path)));
  return radius * cospif(2.0f * uniform(seed, 2 * path + 1));
}

__device__ float warp_sum(float value) {
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  return value;
}

// Thread 0 ends up with the sum of the whole block.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[THREADS / WARP];
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();

  if (warp == 0) value = warp_sum(lane < THREADS / WARP ? warp_sums[lane] : 0.0f);
  return value;
}

__global__ void simulate(float* price, float spot, float strike, float drift, float spread,
                         float weight, unsigned seed, int n) {
  float sum = 0.0f;
  for (int path = blockIdx.x * THREADS + threadIdx.x; path < n; path += gridDim.x * THREADS) {
    float at_expiry = spot * expf(drift + spread * normal(seed, path));
    sum += fmaxf(at_expiry - strike, 0.0f);
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(price, weight * sum);
}

extern "C" void solve(float* price, float spot, float strike, float rate, float volatility,
                      float years, unsigned seed, int n) {
  // What all paths have in common is worked out once.
  float drift = (rate - volatility * volatility / 2) * years;
  float spread = volatility * sqrtf(years);
  float weight = expf(-rate * years) / n;

  cudaMemsetAsync(price, 0, sizeof(float));
  int blocks = min((n + THREADS - 1) / THREADS, MAX_BLOCKS);
  simulate<<<blocks, THREADS>>>(price, spot, strike, drift, spread, weight, seed, n);
}
