// Matrix multiplication for any size, with large register tiles, vector loads and double buffering.
// A quad is four neighbouring floats.

constexpr int ROWS = 8;
constexpr int PAD = 4;  // spreads the transposing stores over the banks

// Zeros stand for what lies outside the matrix. ALIGNED promises a width that is a multiple of 4.
template <bool ALIGNED>
__device__ float4 load_quad(const float* matrix, int height, int width, int row, int column) {
  float4 quad = {};
  if (row >= height || column >= width) return quad;
  const float* first = matrix + (row * width + column);
  if (ALIGNED) return *reinterpret_cast<const float4*>(first);
  quad.x = first[0];
  if (column + 1 < width) quad.y = first[1];
  if (column + 2 < width) quad.z = first[2];
  if (column + 3 < width) quad.w = first[3];
  return quad;
}

template <bool ALIGNED>
__device__ void store_quad(float* matrix, int height, int width, int row, int column, float4 quad) {
  if (row >= height || column >= width) return;
  float* first = matrix + (row * width + column);
  if (ALIGNED) {
    *reinterpret_cast<float4*>(first) = quad;
    return;
  }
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

// A block computes TILE x TILE outputs, and a phase covers DEPTH of k. A thread computes ROWS x
// COLUMNS outputs, as 4 x 4 squares that are spread evenly over the tile. Slice blockIdx.z covers
// `span` of k, and has an output of its own.
template <int TILE, int DEPTH, int COLUMNS, bool ALIGNED>
__global__ void __launch_bounds__(TILE / ROWS * TILE / COLUMNS, 256 / TILE)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m,
           int n, int k, int span) {
  constexpr int DOWN = TILE / ROWS;
  constexpr int ACROSS = TILE / COLUMNS;
  constexpr int THREADS = DOWN * ACROSS;
  constexpr int FETCHES = TILE * DEPTH / 4 / THREADS;           // quads of each tile for one thread
  __shared__ __align__(16) float a_tile[2][DEPTH][TILE + PAD];  // transposed
  __shared__ __align__(16) float b_tile[2][DEPTH][TILE];
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  int tx = threadIdx.x % ACROSS;
  int ty = threadIdx.x / ACROSS;

  // The next tiles wait here on their way from global to shared memory.
  float4 a_next[FETCHES];
  float4 b_next[FETCHES];
  auto fetch = [&](int start) {
#pragma unroll
    for (int i = 0; i < FETCHES; ++i) {
      unsigned offset = 4 * (i * THREADS + threadIdx.x);
      a_next[i] = load_quad<ALIGNED>(a, m, k, top + offset / DEPTH, start + offset % DEPTH);
      b_next[i] = load_quad<ALIGNED>(b, k, n, start + offset / TILE, left + offset % TILE);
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

  int begin = blockIdx.z * span;
  int end = min(k, begin + span);
  fetch(begin);
  store(0);
  __syncthreads();  // The first tiles are full.
  read(0, 0);

  float sums[ROWS][COLUMNS] = {};
  int now = 0;
  for (int start = begin; start < end; start += DEPTH) {
    fetch(start + DEPTH);  // After the last phase, that goes unused.
#pragma unroll
    for (int step = 0; step < DEPTH; ++step) {
      if (step == DEPTH - 1) {
        now = 1 - now;
        store(now);
        __syncthreads();  // One buffer is full, and everybody has finished with the other.
      }
      read(now, (step + 1) % DEPTH);
#pragma unroll
      for (int y = 0; y < ROWS; ++y) {
        float factor = a_values[step % 2][y];
#pragma unroll
        for (int x = 0; x < COLUMNS; ++x) sums[y][x] += factor * b_values[step % 2][x];
      }
    }
  }

  c += blockIdx.z * size_t(m) * n;
#pragma unroll
  for (int y = 0; y < ROWS; ++y) {
    int row = top + y / 4 * 4 * DOWN + 4 * ty + y % 4;
#pragma unroll
    for (int x = 0; x < COLUMNS; x += 4) {
      float4 quad = {sums[y][x], sums[y][x + 1], sums[y][x + 2], sums[y][x + 3]};
      store_quad<ALIGNED>(c, m, n, row, left + x * ACROSS + 4 * tx, quad);
    }
  }
}

__global__ void add_slices(const float* __restrict__ parts, float* __restrict__ c, int size,
                           int slices) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  float sum = 0.0f;
  for (int slice = 0; slice < slices; ++slice) sum += parts[slice * size + i];
  c[i] = sum;
}

int divide_up(int count, int size) {
  return (count + size - 1) / size;
}

template <int TILE, int DEPTH, int COLUMNS, bool ALIGNED>
void launch(const float* a, const float* b, float* c, int m, int n, int k, int slices) {
  float* parts = c;
  if (slices > 1) cudaMallocAsync(&parts, sizeof(float) * slices * m * n, 0);
  dim3 blocks(divide_up(n, TILE), divide_up(m, TILE), slices);
  int threads = TILE / ROWS * TILE / COLUMNS;
  int span = divide_up(k, slices * DEPTH) * DEPTH;
  matmul<TILE, DEPTH, COLUMNS, ALIGNED><<<blocks, threads>>>(a, b, parts, m, n, k, span);
  if (slices > 1) {
    add_slices<<<divide_up(m * n, 256), 256>>>(parts, c, m * n, slices);
    cudaFreeAsync(parts, 0);
  }
}

// A model of the time, in steps of k. A wave takes as long whether it is full or not, and storing a
// slice and adding it in costs about 100 steps.
int steps(int tiles, int wave, int k, int slices) {
  return divide_up(tiles * slices, wave) * (k / slices + (slices > 1 ? 100 : 0));
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  int device, sms;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  bool aligned = n % 4 == 0 && k % 4 == 0;
  auto tiles = [&](int tile) { return divide_up(m, tile) * divide_up(n, tile); };

  // Large tiles load less, but only pay if there are enough of them to keep every SM busy.
  if (2 * tiles(128) >= 3 * sms) {
    // They run in waves of two to an SM. The rows that are left after the whole waves may be cut
    // into slices, to fill their own waves better.
    auto multiply = aligned ? launch<128, 8, 16, true> : launch<128, 8, 8, false>;
    int wave = 2 * sms;
    int across = divide_up(n, 128);
    int top = min(m, tiles(128) / wave * wave / across * 128);
    int above = top / 128 * across;
    int slices = 1;
    int least = steps(tiles(128), wave, k, 1);
    for (int tried = 2; tried <= 8; ++tried) {
      int time = steps(above, wave, k, 1) + steps(tiles(128) - above, wave, k, tried);
      if (time >= least) continue;
      least = time;
      slices = tried;
    }
    if (slices == 1) top = m;
    if (top > 0) multiply(a, b, c, top, n, k, 1);
    if (top < m) multiply(a + top * k, b, c + top * n, m - top, n, k, slices);
  } else {
    int slices = max(1, min(divide_up(8 * sms, tiles(64)), min(k / 128, 4)));
    (aligned ? launch<64, 16, 4, true> : launch<64, 16, 4, false>)(a, b, c, m, n, k, slices);
  }
}
