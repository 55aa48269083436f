// Vector addition with four floats to each load and store.

__global__ void add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int quads = n / 4;

  if (i < quads) {
    // Cast first and index afterwards, so that i counts in steps of 16 bytes.
    float4 x = reinterpret_cast<const float4*>(a)[i];
    float4 y = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(c)[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  }

  // The first threads of the grid also take one element of the tail each.
  int tail = 4 * quads + i;
  if (tail < n) c[tail] = a[tail] + b[tail];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  int threads = 256;
  int per_block = 4 * threads;
  int blocks = (n + per_block - 1) / per_block;
  add<<<blocks, threads>>>(a, b, c, n);
}
