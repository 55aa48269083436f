// The sum of an array of any length, in three levels: thread, block, grid.

constexpr int THREADS = 256;
constexpr int WARP = 32;
// Enough to fill the largest GPUs, and few enough that their atomic additions cost nothing.
constexpr int MAX_BLOCKS = 2048;

// Lane 0 ends up with the sum of all 32 lanes. The values move between registers.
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

__global__ void reduce(const float* __restrict__ input, float* output, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;

  // Most additions happen here, with no waiting at all. Each load fetches four floats.
  const float4* quads = reinterpret_cast<const float4*>(input);
  int quad_count = n / 4;
  float sum = 0.0f;
  for (int i = first; i < quad_count; i += stride) {
    float4 quad = quads[i];
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }

  // Up to three elements are left over.
  int leftover = 4 * quad_count + first;
  if (leftover < n) sum += input[leftover];

  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(output, sum);
}

extern "C" void solve(const float* input, float* output, int n) {
  // The blocks add to *output, and it arrives holding garbage.
  cudaMemsetAsync(output, 0, sizeof(float));

  int per_block = 4 * THREADS;
  int blocks = min((n + per_block - 1) / per_block, MAX_BLOCKS);
  reduce<<<blocks, THREADS>>>(input, output, n);
}
