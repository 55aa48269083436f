// The keys that are less than `key`, or with `or_equal` not greater.
__device__ int count_below(const int* keys, int length, int key, bool or_equal) {
  int count = 0;
  for (int step = 1 << (31 - __clz(length)); step > 0; step /= 2) {
    if (count + step > length) continue;
    const int other = keys[count + step - 1];
    if (other < key || (or_equal && other == key)) count += step;
  }
  return count;
}

__global__ void place(const int* a, const int* b, int* ranks, int m, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < m) {
    ranks[t + count_below(b, n, a[t], false)] = t;
  } else if (t < m + n) {
    const int i = count_below(a, m, b[t - m], true);
    ranks[i + t - m] = i;
  } else if (t == m + n) {
    ranks[t] = m;
  }
}

extern "C" void solve(const int* a, const int* b, int* ranks, int m, int n) {
  place<<<(m + n) / 128 + 1, 128>>>(a, b, ranks, m, n);
}
