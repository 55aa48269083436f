// A filter that may change the order: each warp draws its places from the counter in one go.

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void filter(const int* input, int* output, int* count, int n, int threshold) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % WARP;
  bool keep = i < n && input[i] > threshold;

  // Lanes past the end vote too. They say no.
  unsigned votes = __ballot_sync(ALL_LANES, keep);

  int start = 0;
  if (lane == 0) start = atomicAdd(count, __popc(votes));
  start = __shfl_sync(ALL_LANES, start, 0);

  if (keep) {
    unsigned lower_lanes = (1u << lane) - 1;
    int place = start + __popc(votes & lower_lanes);
    output[place] = input[i];
  }
}

extern "C" void solve(const int* input, int* output, int* count, int n, int threshold) {
  cudaMemsetAsync(count, 0, sizeof(int));

  int blocks = (n + THREADS - 1) / THREADS;
  filter<<<blocks, THREADS>>>(input, output, count, n, threshold);
}
