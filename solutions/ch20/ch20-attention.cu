// Fused causal attention. A block keeps 64 queries, and walks along the keys and values in tiles of
// 64. The scores exist only on the chip, and an online softmax joins the tiles.
// If there are too few walks to fill the GPU, they are cut into legs, which a second kernel joins.

constexpr int TILE = 64;      // tokens in a tile, and also the numbers in a token's vector
constexpr int QUADS = 16;     // float4s in a row
constexpr int THREADS = 128;  // each owns 8 rows by 4 columns, of the scores and of the output
constexpr int RESIDENT = 3;   // blocks on an SM: a fourth would leave too few registers

// Three tiles fill the 48 kB that every GPU offers, so there is no room to pad the rows. Instead,
// each group of four rows keeps its quads in another order, which avoids the same bank conflicts.
struct Tile {
  float4 quads[TILE][QUADS];

  // `group` counts in fours of rows. Groups 8 apart have the same order.
  __device__ float4* column(int group, int quad) { return &quads[4 * group][quad ^ (group & 7)]; }

  // Rows past the end of the sequence repeat the last one. No token that is stored can see them.
  __device__ void load(const float4* __restrict__ tokens, int first, int length) {
    int quad = threadIdx.x % QUADS;
#pragma unroll
    for (int i = 0; i < TILE * QUADS / THREADS; ++i) {
      int row = i * (THREADS / QUADS) + threadIdx.x / QUADS;
      column(row / 4, quad)[row % 4 * QUADS] = tokens[min(first + row, length - 1) * QUADS + quad];
    }
  }
};

// A thread's rows are those of its group and of the group 8 further on. This is how far the i-th
// lies from the first.
__device__ constexpr int row_offset(int i) {
  return i / 4 * 32 + i % 4;
}

// The 16 threads that share rows are every other lane of one warp.
template <class Join>
__device__ float across_row(float value, Join join) {
#pragma unroll
  for (int distance = 2; distance < 32; distance *= 2) {
    value = join(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  return value;
}

__host__ __device__ int legs_of(int query, int leg) {
  return query / leg + 1;
}

// blockIdx.y counts through the legs of all walks, which cover `leg` keys each. The n-th legs have
// an output of their own, and note each row's maximum and sum in `softmaxes`, unless that is null.
__global__ void __launch_bounds__(THREADS, RESIDENT)
    attention(const float4* __restrict__ queries, const float4* __restrict__ keys,
              const float4* __restrict__ values, float4* __restrict__ output, float2* softmaxes,
              int length, int leg) {
  __shared__ Tile query_tile, key_tile, value_tile;
  Tile& share_tile = key_tile;  // once the scores are made, the keys' place is free

  int head = blockIdx.x * length * QUADS;
  int group = threadIdx.x / 32 * 2 + threadIdx.x % 2;  // this thread's rows
  int mine = threadIdx.x % 32 / 2;                     // and its quad of columns

  int first_query = (length - 1) / TILE * TILE;  // the longest walks start first
  int nth = blockIdx.y;
  for (; nth >= legs_of(first_query, leg); first_query -= TILE) nth -= legs_of(first_query, leg);
  int start = nth * leg;
  int end = min(start + leg, first_query + TILE);

  float4 mixed[8] = {};
  float largest[8], sum[8] = {};
#pragma unroll
  for (int i = 0; i < 8; ++i) largest[i] = -INFINITY;
  query_tile.load(queries + head, first_query, length);

  for (int first_key = start; first_key < end; first_key += TILE) {
    key_tile.load(keys + head, first_key, length);
    value_tile.load(values + head, first_key, length);
    __syncthreads();

    // The first product: scores = queries x keys.
    float scores[8][4] = {};
#pragma unroll 4
    for (int quad = 0; quad < QUADS; ++quad) {
      const float4* my_keys = key_tile.column(mine, quad);
      const float4* my_queries = query_tile.column(group, quad);
      float4 k[4] = {my_keys[0], my_keys[QUADS], my_keys[2 * QUADS], my_keys[3 * QUADS]};
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        float4 q = my_queries[row_offset(i) * QUADS];
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          scores[i][j] = scores[i][j] + q.x * k[j].x + q.y * k[j].y + q.z * k[j].z + q.w * k[j].w;
        }
      }
    }
    __syncthreads();  // Everybody has read the keys.

    // The online softmax. Each thread keeps its own part of a row's sum until the end.
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      float* s = scores[i];
      if (first_key == first_query) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          if (4 * mine + j > 4 * group + row_offset(i)) s[j] = -INFINITY;
        }
      }
      float top = fmaxf(fmaxf(fmaxf(s[0], s[1]), fmaxf(s[2], s[3])), largest[i]);
      top = across_row(top, [](float a, float b) { return fmaxf(a, b); });
      auto share = [top](float score) { return __expf((score - top) * 0.125f); };

      float shrink = share(largest[i]);
      largest[i] = top;
      float4 p = {share(s[0]), share(s[1]), share(s[2]), share(s[3])};
      sum[i] = sum[i] * shrink + (p.x + p.y + p.z + p.w);
      float4& o = mixed[i];
      o = {o.x * shrink, o.y * shrink, o.z * shrink, o.w * shrink};
      share_tile.column(group, mine)[row_offset(i) * QUADS] = p;
    }
    __syncwarp();  // A row of shares is written and read within one warp.

    // The second product: output += shares x values.
#pragma unroll 4
    for (int quad = 0; quad < QUADS; ++quad) {
      const float4* my_values = value_tile.column(quad, mine);
      const float4* my_shares = share_tile.column(group, quad);
      float4 v[4] = {my_values[0], my_values[QUADS], my_values[2 * QUADS], my_values[3 * QUADS]};
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        float4 p = my_shares[row_offset(i) * QUADS];
        float4& o = mixed[i];
        o.x = o.x + p.x * v[0].x + p.y * v[1].x + p.z * v[2].x + p.w * v[3].x;
        o.y = o.y + p.x * v[0].y + p.y * v[1].y + p.z * v[2].y + p.w * v[3].y;
        o.z = o.z + p.x * v[0].z + p.y * v[1].z + p.z * v[2].z + p.w * v[3].z;
        o.w = o.w + p.x * v[0].w + p.y * v[1].w + p.z * v[2].w + p.w * v[3].w;
      }
    }
    __syncthreads();  // Everybody has read the shares and the values.
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float total = across_row(sum[i], [](float a, float b) { return a + b; });
    float factor = 1.0f / total;
    int token = first_query + 4 * group + row_offset(i);
    int row = ((end - 1) / leg * gridDim.x + blockIdx.x) * length + token;
    float4 o = mixed[i];
    if (token < length) {
      output[row * QUADS + mine] = {o.x * factor, o.y * factor, o.z * factor, o.w * factor};
      if (softmaxes != nullptr && mine == 0) softmaxes[row] = {largest[i], total};
    }
  }
}

// A token's output is the mean of its legs' outputs, weighted by their sums under one maximum.
__global__ void join_legs(const float4* __restrict__ parts, const float2* __restrict__ softmaxes,
                          float4* __restrict__ output, int rows, int length, int leg) {
  int row = (blockIdx.x * THREADS + threadIdx.x) / QUADS;
  int quad = threadIdx.x % QUADS;
  if (row >= rows) return;
  int legs = legs_of(row % length, leg);

  float top = -INFINITY;
  for (int i = 0; i < legs; ++i) top = fmaxf(top, softmaxes[i * rows + row].x);
  float4 o = {};
  float total = 0.0f;
  for (int i = 0; i < legs; ++i) {
    float2 softmax = softmaxes[i * rows + row];
    float weight = softmax.y * __expf((softmax.x - top) * 0.125f);
    float4 p = parts[(i * rows + row) * QUADS + quad];
    o = {o.x + weight * p.x, o.y + weight * p.y, o.z + weight * p.z, o.w + weight * p.w};
    total += weight;
  }
  output[row * QUADS + quad] = {o.x / total, o.y / total, o.z / total, o.w / total};
}

extern "C" void solve(const float* queries, const float* keys, const float* values, float* output,
                      int heads, int length) {
  int device, multiprocessors;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);

  // No leg is longer than a fair share of all steps, for each block that the GPU can hold.
  int tiles = (length + TILE - 1) / TILE;
  int steps = heads * tiles * (tiles + 1) / 2;
  int places = RESIDENT * multiprocessors;
  int leg = (steps + places - 1) / places * TILE;
  int legs = legs_of(length - 1, leg);
  // A block with nothing to do would still take its turn, and leave the SMs unevenly loaded.
  int all_legs = 0;
  for (int tile = 0; tile < tiles; ++tile) all_legs += legs_of(tile * TILE, leg);

  auto quads = [](const float* array) { return reinterpret_cast<const float4*>(array); };
  auto walk = [&](float4* results, float2* softmaxes) {
    attention<<<dim3(heads, all_legs), THREADS>>>(quads(queries), quads(keys), quads(values),
                                                  results, softmaxes, length, leg);
  };
  if (legs == 1) return walk(reinterpret_cast<float4*>(output), nullptr);

  int rows = heads * length;
  float4* parts;
  float2* softmaxes;
  cudaMallocAsync(&parts, sizeof(float4) * legs * rows * QUADS, 0);
  cudaMallocAsync(&softmaxes, sizeof(float2) * legs * rows, 0);
  walk(parts, softmaxes);
  join_legs<<<(rows * QUADS + THREADS - 1) / THREADS, THREADS>>>(
      parts, softmaxes, reinterpret_cast<float4*>(output), rows, length, leg);
  cudaFreeAsync(parts, 0);
  cudaFreeAsync(softmaxes, 0);
}
