__global__ void score(const float* query, const float* keys, float* scores, int tokens,
                      int capacity) {
  const int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;
  float dot = 0;
  for (int d = 63; d >= 0; --d) {
    dot += query[blockIdx.y * 64 + d] / 8 * keys[(blockIdx.y * capacity + token) * 64 + d];
  }
  scores[blockIdx.y * tokens + token] = dot;
}

__global__ void to_shares(float* scores, int tokens) {
  scores += blockIdx.x * tokens;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < tokens; i += 32) top = fmaxf(top, scores[i]);
  for (int step = 1; step < 32; step *= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
  for (int i = threadIdx.x; i < tokens; i += 32) sum += scores[i] = expf(scores[i] - top);
  for (int step = 1; step < 32; step *= 2) sum += __shfl_xor_sync(~0u, sum, step);
  for (int i = threadIdx.x; i < tokens; i += 32) scores[i] /= sum;
}

__global__ void mix(const float* shares, const float* values, float* output, int tokens,
                    int capacity) {
  float sum = 0;
  for (int token = blockIdx.x; token < tokens; token += gridDim.x) {
    sum += shares[blockIdx.y * tokens + token] *
           values[(blockIdx.y * capacity + token) * 64 + threadIdx.x];
  }
  atomicAdd(&output[blockIdx.y * 64 + threadIdx.x], sum);
}

extern "C" void solve(const float* query, const float* key, const float* value, float* key_cache,
                      float* value_cache, float* output, int heads, int length, int capacity) {
  const int tokens = length + 1;
  const size_t row = 64 * sizeof(float);
  cudaMemcpy2D(key_cache + length * 64, capacity * row, key, row, row, heads, cudaMemcpyDefault);
  cudaMemcpy2D(value_cache + length * 64, capacity * row, value, row, row, heads,
               cudaMemcpyDefault);
  cudaMemset(output, 0, heads * row);
  float* scores;
  cudaMalloc(&scores, sizeof(float) * heads * tokens);
  score<<<dim3((tokens + 63) / 64, heads), 64>>>(query, key_cache, scores, tokens, capacity);
  to_shares<<<heads, 32>>>(scores, tokens);
  mix<<<dim3(8, heads), 64>>>(scores, value_cache, output, tokens, capacity);
  cudaFree(scores);
}
