// Merge sort. In each pass, every key finds its place in the merge of its run with the next one.

constexpr int THREADS = 256;

// How many keys of the sorted run are less than key. With ties_too, equal ones count as well.
__device__ int count_before(const unsigned* run, int length, unsigned key, bool ties_too) {
  int low = 0;
  int high = length;
  while (low < high) {
    int middle = (low + high) / 2;
    unsigned other = run[middle];
    if (other < key || (ties_too && other == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// from holds sorted runs of width keys, and to gets runs of twice as many.
__global__ void merge_pass(const unsigned* from, unsigned* to, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  int pair = i - i % (2 * width);
  bool is_right = i - pair >= width;
  int other = is_right ? pair : min(pair + width, n);
  int other_length = min(width, n - other);

  // The left run's keys go first among equals, so only a right key counts its ties.
  unsigned key = from[i];
  int before = count_before(from + other, other_length, key, is_right);
  to[pair + i % width + before] = key;
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  unsigned* spare;
  cudaMalloc(&spare, n * sizeof(unsigned));
  int blocks = (n + THREADS - 1) / THREADS;

  // Even one key gets a pass, which copies it.
  int passes = 1;
  while ((1 << passes) < n) ++passes;

  // Counted back from the last pass, every other one writes to output.
  const unsigned* from = input;
  for (int pass = 0; pass < passes; ++pass) {
    unsigned* to = (passes - pass) % 2 == 1 ? output : spare;
    merge_pass<<<blocks, THREADS>>>(from, to, n, 1 << pass);
    from = to;
  }
  cudaFree(spare);
}
