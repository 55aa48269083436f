constexpr int COPIES = 8;

// Each thread takes 16 neighbouring bytes, and makes one addition for each run of equal ones.
__global__ void count_runs(const unsigned char* input, unsigned* copies, int n) {
  unsigned* mine = copies + blockIdx.x % COPIES * 256;
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  const int end = min(first + 16, n);
  unsigned run = 0;
  for (int i = first; i < end; ++i) {
    ++run;
    if (i + 1 < end && input[i + 1] == input[i]) continue;
    atomicAdd(mine + input[i], run);
    run = 0;
  }
}

__global__ void add_copies(const unsigned* copies, unsigned* bins) {
  unsigned total = 0;
  for (int copy = 0; copy < COPIES; ++copy) total += copies[copy * 256 + threadIdx.x];
  bins[threadIdx.x] = total;
}

extern "C" void solve(const unsigned char* input, unsigned* bins, int n) {
  unsigned* copies = nullptr;
  cudaMalloc(&copies, COPIES * 256 * sizeof(unsigned));
  cudaMemset(copies, 0, COPIES * 256 * sizeof(unsigned));
  count_runs<<<(n + 2047) / 2048, 128>>>(input, copies, n);
  add_copies<<<1, 256>>>(copies, bins);
  cudaFree(copies);
}
