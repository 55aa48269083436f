// Matrix multiplication for any size, with large register tiles, vector loads and double buffering.
// A quad is four neighbouring floats.

constexpr int ROWS = 8;
constexpr int PAD = 4;  // spreads the transposing stores over the banks

// Loads those of the four that exist. ALIGNED promises all or none, at a multiple of 16 bytes.
template <bool ALIGNED, class Exists>
__device__ void load_quad(float4& quad, const float* first, Exists exists) {
  if (ALIGNED) {
    if (exists(0)) quad = *reinterpret_cast<const float4*>(first);
    return;
  }
  if (exists(0)) quad.x = first[0];
  if (exists(1)) quad.y = first[1];
  if (exists(2)) quad.z = first[2];
  if (exists(3)) quad.w = first[3];
}

// A vector store would tie the sums to the same banks of registers as the values of b, and slow
// down every multiply-add.
__device__ void store_quad(float* matrix, int height, int width, int row, int column, float4 quad) {
  if (row >= height || column >= width) return;
  float* first = matrix + (row * width + column);
  first[0] = quad.x;
  if (column + 1 < width) first[1] = quad.y;
  if (column + 2 < width) first[2] = quad.z;
  if (column + 3 < width) first[3] = quad.w;
}

// A thread's values from one row of a shared tile. Neighbouring threads take neighbouring quads.
template <int TILE, int COUNT>
__device__ void read_values(const float* row, int thread, float (&values)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i += 4) {
    float4 quad = *reinterpret_cast<const float4*>(row + i * (TILE / COUNT) + 4 * thread);
    values[i] = quad.x;
    values[i + 1] = quad.y;
    values[i + 2] = quad.z;
    values[i + 3] = quad.w;
  }
}

// Blocks run in waves, and a wave that is partly empty takes as long as a full one. So only the
// tiles of the full waves get a block each. The phases of the other tiles are laid end to end, and
// each block of one last wave takes an equal share of them, which may reach into a second tile.
struct Plan {
  int across;  // tiles in a row of c
  int phases;  // of one tile
  int whole;   // tiles that have a block of their own
  int split;   // the other tiles
  int share;   // phases

  // From one part to the next the block goes up, or the tile, or both. So no two get one number.
  __device__ int part(int block, int tile) const { return (block - whole) + (tile - whole); }
  __device__ int block_at(int phase) const { return whole + (phase - whole * phases) / share; }
  __device__ int start_of(int block) const {
    if (block < whole) return block * phases;
    return whole * phases + min((block - whole) * share, split * phases);
  }
};

// A tile has TILE x TILE outputs, and a phase covers DEPTH of k. A thread computes ROWS x COLUMNS
// outputs, as 4 x 4 squares that are spread evenly over the tile. This sums from `begin` up to
// `end` of k, and stores the result in c or, if that is not null, in `part`.
template <int TILE, int DEPTH, int COLUMNS, bool ALIGNED>
__device__ void multiply_tile(const float* a, const float* b, float* c, float* part, int m, int n,
                              int k, int top, int left, int begin, int end) {
  constexpr int DOWN = TILE / ROWS;
  constexpr int ACROSS = TILE / COLUMNS;
  constexpr int THREADS = DOWN * ACROSS;
  constexpr int FETCHES = TILE * DEPTH / 4 / THREADS;           // quads of each tile for one thread
  __shared__ __align__(16) float a_tile[2][DEPTH][TILE + PAD];  // transposed
  __shared__ __align__(16) float b_tile[2][DEPTH][TILE];
  int tx = threadIdx.x % ACROSS;
  int ty = threadIdx.x / ACROSS;

  // The next tiles wait here on their way from global to shared memory. Zeros stay where they hang
  // over the edge. The phase that k leaves partial comes first, so that no other need check for it.
  float4 a_next[FETCHES] = {};
  float4 b_next[FETCHES] = {};
  const float* a_at[FETCHES];
  const float* b_at[FETCHES];
  auto fetch = [&](bool is_first) {
#pragma unroll
    for (int i = 0; i < FETCHES; ++i) {
      unsigned offset = 4 * (i * THREADS + threadIdx.x);
      int a_row = top + offset / DEPTH, a_column = begin + offset % DEPTH;
      int b_row = begin + offset / TILE, b_column = left + offset % TILE;
      a_at[i] = is_first ? a + (a_row * k + a_column) : a_at[i] + DEPTH;
      b_at[i] = is_first ? b + (b_row * n + b_column) : b_at[i] + DEPTH * n;
      load_quad<ALIGNED>(a_next[i], a_at[i],
                         [&](int j) { return a_row < m && (!is_first || a_column + j >= 0); });
      load_quad<ALIGNED>(b_next[i], b_at[i],
                         [&](int j) { return b_column + j < n && (!is_first || b_row >= 0); });
    }
  };
  auto store = [&](int buffer) {
#pragma unroll
    for (int i = 0; i < FETCHES; ++i) {
      unsigned offset = 4 * (i * THREADS + threadIdx.x);
      a_tile[buffer][offset % DEPTH][offset / DEPTH] = a_next[i].x;
      a_tile[buffer][offset % DEPTH + 1][offset / DEPTH] = a_next[i].y;
      a_tile[buffer][offset % DEPTH + 2][offset / DEPTH] = a_next[i].z;
      a_tile[buffer][offset % DEPTH + 3][offset / DEPTH] = a_next[i].w;
      *reinterpret_cast<float4*>(&b_tile[buffer][offset / TILE][offset % TILE]) = b_next[i];
    }
  };

  // The values are double-buffered too: each step reads those of the step after it.
  float a_values[2][ROWS];
  float b_values[2][COLUMNS];
  auto read = [&](int buffer, int step) {
    read_values<TILE>(a_tile[buffer][step], ty, a_values[step % 2]);
    read_values<TILE>(b_tile[buffer][step], tx, b_values[step % 2]);
  };

  fetch(true);
  store(0);
  __syncthreads();  // The first tiles are full.
  if (begin + DEPTH < end) fetch(false);
  read(0, 0);

  float sums[ROWS][COLUMNS] = {};
  int now = 0;
  for (int start = begin; start < end; start += DEPTH) {
#pragma unroll
    for (int step = 0; step < DEPTH; ++step) {
      if (step == DEPTH - 1) {
        now = 1 - now;
        store(now);
        __syncthreads();  // One buffer is full, and everybody has finished with the other.
        // At the top of the loop, the compiler might put these loads off until they are needed.
        if (start + 2 * DEPTH < end) fetch(false);
      }
      read(now, (step + 1) % DEPTH);
#pragma unroll
      for (int x = 0; x < COLUMNS; ++x) {
#pragma unroll
        for (int y = 0; y < ROWS; ++y) sums[y][x] += a_values[step % 2][y] * b_values[step % 2][x];
      }
    }
  }

  if (part != nullptr) {
    c = part;  // a matrix of one tile
    m = n = TILE;
    top = left = 0;
  }
#pragma unroll
  for (int y = 0; y < ROWS; ++y) {
    int row = top + y / 4 * 4 * DOWN + 4 * ty + y % 4;
#pragma unroll
    for (int x = 0; x < COLUMNS; x += 4) {
      float4 quad = {sums[y][x], sums[y][x + 1], sums[y][x + 2], sums[y][x + 3]};
      store_quad(c, m, n, row, left + x * ACROSS + 4 * tx, quad);
    }
  }
}

template <int TILE, int DEPTH, int COLUMNS, bool ALIGNED>
__global__ void __launch_bounds__(TILE / ROWS * TILE / COLUMNS, 256 / TILE)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
           float* __restrict__ parts, int m, int n, int k, Plan plan) {
  int origin = k - plan.phases * DEPTH;  // at or just below zero
  int last = plan.start_of(blockIdx.x + 1);
  for (int first = plan.start_of(blockIdx.x); first < last;) {
    int tile = first / plan.phases;
    int begin = first % plan.phases;
    int end = min(plan.phases, begin + last - first);
    float* part = tile < plan.whole ? nullptr : parts + plan.part(blockIdx.x, tile) * TILE * TILE;
    multiply_tile<TILE, DEPTH, COLUMNS, ALIGNED>(a, b, c, part, m, n, k, tile / plan.across * TILE,
                                                 tile % plan.across * TILE, origin + begin * DEPTH,
                                                 origin + end * DEPTH);
    first += end - begin;
    __syncthreads();  // Everybody has finished with the buffers.
  }
}

constexpr int ADDERS = 256;

// A thread for each quad of the tiles that were split.
template <int TILE>
__global__ void add_parts(const float4* __restrict__ parts, float* __restrict__ c, int m, int n,
                          Plan plan) {
  int tile = plan.whole + blockIdx.y;
  int quad = blockIdx.x * ADDERS + threadIdx.x;
  int last = plan.block_at((tile + 1) * plan.phases - 1);
  float4 sum = {};
  for (int block = plan.block_at(tile * plan.phases); block <= last; ++block) {
    float4 part = parts[plan.part(block, tile) * (TILE * TILE / 4) + quad];
    sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
  }
  store_quad(c, m, n, tile / plan.across * TILE + 4 * quad / TILE,
             tile % plan.across * TILE + 4 * quad % TILE, sum);
}

int divide_up(int count, int size) {
  return (count + size - 1) / size;
}

// Storing the parts and adding them up costs about as much as this many steps of k.
constexpr int SPLIT_COST = 100;

template <int TILE, int DEPTH, int COLUMNS, bool ALIGNED>
void launch(const float* a, const float* b, float* c, int m, int n, int k, int sms) {
  int across = divide_up(n, TILE);
  int tiles = divide_up(m, TILE) * across;
  int phases = divide_up(k, DEPTH);
  int wave = 256 / TILE * sms;
  int split = tiles % wave;
  int share = max(divide_up(split * phases, wave), 64 / DEPTH);
  if ((phases - share) * DEPTH < SPLIT_COST) split = 0;
  Plan plan = {across, phases, tiles - split, split, share};

  int shares = divide_up(split * phases, share);
  float* parts = nullptr;
  if (split > 0) cudaMallocAsync(&parts, sizeof(float) * (shares + split) * TILE * TILE, 0);
  int threads = TILE / ROWS * TILE / COLUMNS;
  matmul<TILE, DEPTH, COLUMNS, ALIGNED>
      <<<plan.whole + shares, threads>>>(a, b, c, parts, m, n, k, plan);
  if (split == 0) return;
  add_parts<TILE><<<dim3(TILE * TILE / 4 / ADDERS, split), ADDERS>>>(
      reinterpret_cast<float4*>(parts), c, m, n, plan);
  cudaFreeAsync(parts, 0);
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  int device, sms;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  bool aligned = n % 4 == 0 && k % 4 == 0;

  // Large tiles load less, but waste more at the edges and in their parts.
  if (1.0 * m * n * k >= 4e6 * sms) {
    (aligned ? launch<128, 8, 16, true> : launch<128, 8, 8, false>)(a, b, c, m, n, k, sms);
  } else {
    (aligned ? launch<64, 16, 4, true> : launch<64, 16, 4, false>)(a, b, c, m, n, k, sms);
  }
}
