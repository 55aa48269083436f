// A sum with warp shuffles. The lesson is in ch10-warp-shuffle.md, beside this file.

constexpr int WARP = 32;
constexpr int MAX_WARPS = 32;

// All 32 lanes call this together. Lane 0 gets the sum of their values.
__device__ float warp_sum(float value) {
  // TODO: Fold the warp with shuffles.
  return value;
}

// There are two elements for each thread.
__global__ void reduce(const float* input, float* output) {
  // TODO: Sum each warp's elements, and put the result in shared memory.

  // TODO: Have the first warp sum those results, and store the total.
}

// input and output are device pointers. input must stay as it is.
extern "C" void solve(const float* input, float* output, int n) {
  reduce<<<1, n / 2>>>(input, output);
}
