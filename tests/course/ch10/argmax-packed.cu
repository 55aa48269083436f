using Key = unsigned long long;

__device__ Key best_key;

// Keys compare as their values do, and for equal values the lower index has the larger key.
__device__ Key key_of(float value, int index) {
  const unsigned bits = __float_as_uint(value);
  const unsigned ordered = bits >> 31 ? ~bits : bits | 0x80000000;
  return Key{ordered} << 32 | ~static_cast<unsigned>(index);
}

__global__ void reset() {
  best_key = 0;
}

__global__ void compete(const float* input, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 64;
  Key best = 0;
  for (int i = min(first + 64, n) - 1; i >= first; --i) best = max(best, key_of(input[i], i));
  atomicMax(&best_key, best);
}

__global__ void unpack(const float* input, float* largest, int* position) {
  *position = ~static_cast<unsigned>(best_key);
  *largest = input[*position];
}

extern "C" void solve(const float* input, float* largest, int* position, int n) {
  reset<<<1, 1>>>();
  compete<<<(n + 4095) / 4096, 64>>>(input, n);
  unpack<<<1, 1>>>(input, largest, position);
}
