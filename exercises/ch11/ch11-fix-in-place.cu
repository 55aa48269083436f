// A Kogge-Stone scan with two buffers. The lesson is in ch11-fix-in-place.md, beside this file.
// TODO: Long inputs sometimes give sums that are too large. Mend that, with no more barriers.

constexpr int SIZE = 1024;

__global__ void scan(const float* input, float* output, int n) {
  __shared__ float buffers[2][SIZE];
  float* from = buffers[0];
  float* to = buffers[1];
  int t = threadIdx.x;
  from[t] = t < n ? input[t] : 0.0f;

  for (int stride = 1; stride < SIZE; stride *= 2) {
    __syncthreads();
    to[t] = t >= stride ? from[t] + from[t - stride] : from[t];

    // This step's results are the next step's input.
    from = to;
    to = from;
  }

  if (t < n) output[t] = from[t];
}

extern "C" void solve(const float* input, float* output, int n) {
  scan<<<1, SIZE>>>(input, output, n);
}
