// One step of decoding with a KV cache. There is only one query for each head, so the blocks share
// out the cache, and their results are joined afterwards.

constexpr int SIZE = 64;  // numbers in a query, key or value
constexpr int WARP = 32;
constexpr int CHUNK = 128;  // tokens for one block, which is a single warp
constexpr int AT_ONCE = 4;  // tokens whose loads are in flight together

// What one chunk contributes.
struct Part {
  float largest, sum;
  float mixed[SIZE];
};

__global__ void append(const float* key, const float* value, float* key_cache, float* value_cache,
                       int length, int capacity) {
  int from = blockIdx.x * SIZE + threadIdx.x;
  int to = (blockIdx.x * capacity + length) * SIZE + threadIdx.x;
  key_cache[to] = key[from];
  value_cache[to] = value[from];
}

// Each lane has two of a vector's 64 numbers, so a warp loads a vector with one request.
__global__ void attend_to_chunk(const float2* query, const float2* key_cache,
                                const float2* value_cache, Part* parts, int tokens, int capacity) {
  int head = blockIdx.y;
  int lane = threadIdx.x;
  float2 q = query[head * WARP + lane];
  int end = min((blockIdx.x + 1) * CHUNK, tokens);

  float largest = -INFINITY, sum = 0.0f;
  float2 mixed = {0.0f, 0.0f};
  for (int first = blockIdx.x * CHUNK; first < end; first += AT_ONCE) {
    float2 k[AT_ONCE], v[AT_ONCE];
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) {
      int at = (head * capacity + min(first + i, end - 1)) * WARP + lane;
      k[i] = key_cache[at];
      v[i] = value_cache[at];
    }
#pragma unroll
    for (int i = 0; i < AT_ONCE; ++i) {
      float score = (q.x * k[i].x + q.y * k[i].y) * 0.125f;
      for (int distance = WARP / 2; distance > 0; distance /= 2) {
        score += __shfl_xor_sync(0xffffffff, score, distance);
      }
      if (first + i >= end) score = -INFINITY;

      float top = fmaxf(largest, score);
      float shrink = __expf(largest - top);
      float share = __expf(score - top);
      largest = top;
      sum = sum * shrink + share;
      mixed = {mixed.x * shrink + share * v[i].x, mixed.y * shrink + share * v[i].y};
    }
  }

  Part& part = parts[head * gridDim.x + blockIdx.x];
  part.mixed[2 * lane] = mixed.x;
  part.mixed[2 * lane + 1] = mixed.y;
  if (lane == 0) {
    part.largest = largest;
    part.sum = sum;
  }
}

// One block for each head, and one thread for each of its outputs.
__global__ void join_chunks(const Part* parts, float* output, int chunks) {
  parts += blockIdx.x * chunks;
  float overall = -INFINITY;
#pragma unroll 16  // so that many loads are in flight
  for (int i = 0; i < chunks; ++i) overall = fmaxf(overall, parts[i].largest);

  float total = 0.0f, result = 0.0f;
#pragma unroll 16
  for (int i = 0; i < chunks; ++i) {
    float weight = __expf(parts[i].largest - overall);
    total += weight * parts[i].sum;
    result += weight * parts[i].mixed[threadIdx.x];
  }
  output[blockIdx.x * SIZE + threadIdx.x] = result / total;
}

extern "C" void solve(const float* query, const float* key, const float* value, float* key_cache,
                      float* value_cache, float* output, int heads, int length, int capacity) {
  int tokens = length + 1;
  int chunks = (tokens + CHUNK - 1) / CHUNK;
  Part* parts;
  cudaMalloc(&parts, sizeof(Part) * heads * chunks);

  auto pairs = [](const float* array) { return reinterpret_cast<const float2*>(array); };
  append<<<heads, SIZE>>>(key, value, key_cache, value_cache, length, capacity);
  attend_to_chunk<<<dim3(chunks, heads), WARP>>>(pairs(query), pairs(key_cache), pairs(value_cache),
                                                 parts, tokens, capacity);
  join_chunks<<<heads, SIZE>>>(parts, output, chunks);
  cudaFree(parts);
}
