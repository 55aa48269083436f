// Conjugate gradient. The lesson is in ch17-conjugate-gradient.md, beside this file.

constexpr int THREADS = 256;

// Adds the values of all the block's threads to *total. Every thread of the block must call it,
// and only once in a kernel.
__device__ void add_to_total(float* total, float value) {
  __shared__ float warp_sums[THREADS / 32];
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < THREADS / 32; ++warp) value += warp_sums[warp];
    atomicAdd(total, value);
  }
}

// TODO: Write kernels for the start, and for the three parts of a step.

// The matrix is n x n in CSR form. All pointers are device pointers, and x arrives holding garbage.
extern "C" void solve(const int* row_starts, const int* columns, const float* values,
                      const float* b, float* x, int n, int nonzeros) {
  // TODO: Allocate r, p, q and room for the dot products.

  // TODO: Take steps until the residual is small enough.

  // TODO: Free what you allocated.
}
