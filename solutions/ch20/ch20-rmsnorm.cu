// Addition and RMSNorm in one kernel. A block's row waits in shared memory while it is summed.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr float EPSILON = 1e-5f;

// Every thread gets the sum of the whole block.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[THREADS / WARP];
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = value;
  __syncthreads();

  float total = 0.0f;
  for (float part : warp_sums) total += part;
  return total;
}

__global__ void add_and_normalise(float* __restrict__ state, const float* __restrict__ update,
                                  const float* __restrict__ gain, float* __restrict__ output,
                                  int width) {
  extern __shared__ float row[];
  int start = blockIdx.x * width;

  float squares = 0.0f;
  for (int i = threadIdx.x; i < width; i += THREADS) {
    float value = state[start + i] + update[start + i];
    state[start + i] = value;
    row[i] = value;
    squares += value * value;
  }

  float scale = rsqrtf(block_sum(squares) / width + EPSILON);
  for (int i = threadIdx.x; i < width; i += THREADS) {
    output[start + i] = row[i] * scale * gain[i];
  }
}

extern "C" void solve(float* state, const float* update, const float* gain, float* output,
                      int tokens, int width) {
  add_and_normalise<<<tokens, THREADS, width * sizeof(float)>>>(state, update, gain, output, width);
}
