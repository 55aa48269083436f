__global__ void add_pairs(const float2* a, const float2* b, float2* c, unsigned pairs) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < pairs; i += gridDim.x * blockDim.x) {
    const unsigned j = pairs - 1 - i;
    c[j] = make_float2(b[j].x + a[j].x, b[j].y + a[j].y);
  }
}

__global__ void add_one(const float* a, const float* b, float* c) {
  *c = static_cast<double>(*a) + *b;
}

extern "C" void solve(float* __restrict__ a, float* b, float* c, unsigned n) {
  add_pairs<<<37, 96>>>((float2*)a, (float2*)b, (float2*)c, n / 2);
  if (n % 2 == 1) add_one<<<1, 1>>>(a + n - 1, b + n - 1, c + n - 1);
}
