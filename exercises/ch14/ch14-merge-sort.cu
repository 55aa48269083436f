// Merge sort. The lesson is in ch14-merge-sort.md, beside this file.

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

  // TODO: Find the other run of the pair that from[i] is in, and its length.

  // TODO: Store the key at its place in to.
}

extern "C" void solve(const unsigned* input, unsigned* output, int n) {
  unsigned* spare;
  cudaMalloc(&spare, n * sizeof(unsigned));
  int blocks = (n + THREADS - 1) / THREADS;

  // TODO: Launch the passes, so that the first reads input and the last writes output.

  cudaFree(spare);
}
