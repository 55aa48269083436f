__global__ void softmax_row(const float* input, float* output, int columns) {
  __shared__ float tops[64], sums[64];
  input += blockIdx.x * columns;
  output += blockIdx.x * columns;
  float top = -1000, sum = 0;
  for (int i = threadIdx.x; i < columns; i += 64) {
    const float score = input[i];
    if (score > top) sum *= expf(top - score), top = score;
    sum += expf(score - top);
  }
  tops[threadIdx.x] = top;
  sums[threadIdx.x] = sum;
  __syncthreads();
  const int used = min(columns, 64);
  sum = 0;
  for (int i = 0; i < used; ++i) top = fmaxf(top, tops[i]);
  for (int i = 0; i < used; ++i) sum += sums[i] * __expf(tops[i] - top);
  const float shift = top + logf(sum);
  for (int i = threadIdx.x; i < columns; i += 64) output[i] = __expf(input[i] - shift);
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  softmax_row<<<rows, 64>>>(input, output, columns);
}
