// The sum of up to 2,048 floats in one block: first within each warp, then across the warps.

constexpr int WARP = 32;
constexpr int MAX_WARPS = 32;

// Lane 0 ends up with the sum of all 32 lanes. The values move between registers.
__device__ float warp_sum(float value) {
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  return value;
}

__global__ void reduce(const float* input, float* output) {
  __shared__ float warp_sums[MAX_WARPS];
  int t = threadIdx.x;
  int lane = t % WARP;
  int warp = t / WARP;

  float sum = warp_sum(input[t] + input[t + blockDim.x]);
  if (lane == 0) warp_sums[warp] = sum;
  __syncthreads();

  if (warp == 0) {
    // Lanes beyond the number of warps must take part too, with a value that changes nothing.
    sum = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0.0f);
    if (lane == 0) *output = sum;
  }
}

extern "C" void solve(const float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
