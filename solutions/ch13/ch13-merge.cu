// A merge in tiles. One kernel cuts the inputs, and the other merges each tile in shared memory,
// so that all loads and stores of keys are coalesced.

constexpr int THREADS = 256;
constexpr int PIECE = 23;  // odd, so that the lanes' pieces begin in different banks
constexpr int TILE = THREADS * PIECE;
constexpr int WARP = 32;
constexpr int TEAM = 8;  // lanes that search for one cut together

// How many of the first k keys of the merge come from a.
__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
  int low = max(0, k - n);  // b cannot give more than n keys.
  int high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (a[i] <= b[k - i - 1]) {
      low = i + 1;  // a[i] goes before a key that this cut takes from b, so i is too small.
    } else {
      high = i;
    }
  }
  return low;
}

// The same for global memory, where every step is a long wait. A team tries TEAM places at once,
// and so finds one digit of the answer, in base TEAM, in each step. The whole warp must call this.
__device__ int team_co_rank(int k, const int* a, int m, const int* b, int n) {
  int member = threadIdx.x % TEAM;
  unsigned team_lanes = ((1u << TEAM) - 1) << (threadIdx.x % WARP - member);
  int step = 1;
  while (step * TEAM < m) step *= TEAM;

  int rank = 0;
  for (; step > 0; step /= TEAM) {
    int i = rank + (member + 1) * step;
    bool takes_i_keys = i <= k - n || (i <= min(k, m) && a[i - 1] <= b[k - i]);
    rank += step * __popc(__ballot_sync(0xffffffff, takes_i_keys) & team_lanes);
  }
  return rank;
}

// Tile t begins at cuts[t] in a, and ends at cuts[t + 1].
__global__ void cut(const int* a, const int* b, int* cuts, int m, int n, int tiles) {
  int tile = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM;
  int rank = team_co_rank(min(tile * TILE, m + n), a, m, b, n);
  if (tile <= tiles && threadIdx.x % TEAM == 0) cuts[tile] = rank;
}

__global__ void __launch_bounds__(THREADS)
    merge(const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c, int total,
          const int* __restrict__ cuts) {
  // The part of a, and then the part of b. The spare slot may be read, but is never used.
  __shared__ int keys[TILE + 1];
  int k_begin = blockIdx.x * TILE;
  int size = min(TILE, total - k_begin);
  int i_begin = cuts[blockIdx.x];
  int j_begin = k_begin - i_begin;
  int a_size = cuts[blockIdx.x + 1] - i_begin;

  // All the loads go out before any is needed.
  int held[PIECE];
#pragma unroll
  for (int step = 0; step < PIECE; ++step) {
    int x = step * THREADS + threadIdx.x;
    const int* source = x < a_size ? a + (i_begin + x) : b + (j_begin + x - a_size);
    held[step] = x < size ? *source : 0;
  }
#pragma unroll
  for (int step = 0; step < PIECE; ++step) keys[step * THREADS + threadIdx.x] = held[step];
  if (threadIdx.x == 0) keys[TILE] = 0;
  __syncthreads();  // The tile is loaded.

  // i and j are places in keys. A piece that runs past the tile's size ends in zeros, which stay
  // in shared memory.
  int begin = threadIdx.x * PIECE;
  if (begin < size) {
    int i = co_rank(begin, keys, a_size, keys + a_size, size - a_size);
    int j = a_size + begin - i;
    int a_key = keys[i];
    int b_key = keys[j];
#pragma unroll
    for (int step = 0; step < PIECE; ++step) {
      bool from_a = i < a_size && (j >= size || a_key <= b_key);
      held[step] = from_a ? a_key : b_key;
      int next = keys[from_a ? ++i : ++j];
      a_key = from_a ? next : a_key;
      b_key = from_a ? b_key : next;
    }
  }
  __syncthreads();  // Everybody has finished reading, so the results may go over the inputs.

#pragma unroll
  for (int step = 0; step < PIECE; ++step) keys[begin + step] = held[step];
  __syncthreads();  // The results are all there.

#pragma unroll
  for (int step = 0; step < PIECE; ++step) {
    int x = step * THREADS + threadIdx.x;
    if (x < size) c[k_begin + x] = keys[x];
  }
}

extern "C" void solve(const int* a, const int* b, int* c, int m, int n) {
  int tiles = (m + n + TILE - 1) / TILE;
  int* cuts;
  cudaMallocAsync(&cuts, (tiles + 1) * sizeof(int), 0);

  // Small blocks spread the few searches over all the SMs.
  constexpr int TEAMS = 8;
  cut<<<tiles / TEAMS + 1, TEAMS * TEAM>>>(a, b, cuts, m, n, tiles);
  merge<<<tiles, THREADS>>>(a, b, c, m + n, cuts);
  cudaFreeAsync(cuts, 0);
}
