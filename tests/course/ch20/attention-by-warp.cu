// A warp for each token, which walks backwards through the keys, one at a time.
__global__ void attend(const float2* queries, const float2* keys, const float2* values,
                       float2* output) {
  const int head = blockIdx.y * gridDim.x * 32 + threadIdx.x;
  const float2 query = queries[head + blockIdx.x * 32];
  float top = -INFINITY, sum = 0, x = 0, y = 0;
  for (int token = blockIdx.x; token >= 0; --token) {
    const float2 key = keys[head + token * 32];
    const float2 value = values[head + token * 32];
    float score = (query.x * key.x + query.y * key.y) / 8;
    for (int step = 1; step < 32; step *= 2) score += __shfl_xor_sync(0xffffffff, score, step);
    const float raised = fmaxf(top, score);
    const float shrink = __expf(top - raised);
    const float share = __expf(score - raised);
    top = raised;
    sum = sum * shrink + share;
    x = x * shrink + share * value.x;
    y = y * shrink + share * value.y;
  }
  output[head + blockIdx.x * 32] = {x / sum, y / sum};
}

extern "C" void solve(const float* queries, const float* keys, const float* values, float* output,
                      int heads, int length) {
  attend<<<dim3(length, heads), 32>>>((const float2*)queries, (const float2*)keys,
                                      (const float2*)values, (float2*)output);
}
