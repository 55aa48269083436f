// The maximum of an array and its first position: a reduction of pairs, in two launches.
#include <climits>
#include <cmath>

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int MAX_BLOCKS = 1024;
constexpr int MIN_PER_THREAD = 8;

struct Candidate {
  float value;
  int index;
};

// The identity: it loses against every element.
__device__ Candidate nobody() {
  return {-INFINITY, INT_MAX};
}

// Ties go by index, so the order in which candidates meet does not matter.
__device__ Candidate better(Candidate a, Candidate b) {
  bool b_wins = b.value > a.value || (b.value == a.value && b.index < a.index);
  return b_wins ? b : a;
}

__device__ Candidate warp_best(Candidate best) {
  for (int offset = WARP / 2; offset > 0; offset /= 2) {
    Candidate other = {__shfl_down_sync(0xffffffff, best.value, offset),
                       __shfl_down_sync(0xffffffff, best.index, offset)};
    best = better(best, other);
  }
  return best;
}

// Thread 0 ends up with the best of the whole block.
__device__ Candidate block_best(Candidate best) {
  __shared__ Candidate warp_bests[THREADS / WARP];
  int lane = threadIdx.x % WARP;
  int warp = threadIdx.x / WARP;

  best = warp_best(best);
  if (lane == 0) warp_bests[warp] = best;
  __syncthreads();

  if (warp == 0) best = warp_best(lane < THREADS / WARP ? warp_bests[lane] : nobody());
  return best;
}

__global__ void nominate(const float* input, Candidate* finalists, int n) {
  Candidate best = nobody();
  // Unrolled, so that a thread has several loads under way at once.
#pragma unroll 4
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    best = better(best, {input[i], i});
  }
  best = block_best(best);
  if (threadIdx.x == 0) finalists[blockIdx.x] = best;
}

__global__ void decide(const Candidate* finalists, int count, float* largest, int* position) {
  Candidate best = nobody();
  for (int i = threadIdx.x; i < count; i += THREADS) best = better(best, finalists[i]);
  best = block_best(best);
  if (threadIdx.x == 0) {
    *largest = best.value;
    *position = best.index;
  }
}

extern "C" void solve(const float* input, float* largest, int* position, int n) {
  int per_block = MIN_PER_THREAD * THREADS;
  int blocks = min((n + per_block - 1) / per_block, MAX_BLOCKS);

  Candidate* finalists = nullptr;
  cudaMalloc(&finalists, blocks * sizeof(Candidate));
  nominate<<<blocks, THREADS>>>(input, finalists, n);
  decide<<<1, THREADS>>>(finalists, blocks, largest, position);
  cudaFree(finalists);
}
