// The potential as a coarsened gather: a thread owns several points of one row, which share each
// atom's load and most of its distance.

constexpr int WARP = 32;
constexpr int POINTS = 8;  // for each thread, a warp's width apart so that the stores coalesce
constexpr int ROWS = 4;    // for each block

// rsqrtf without its care for denormal arguments, which costs more instructions than the root.
__device__ float reciprocal_root(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

__global__ void gather(const float4* __restrict__ atoms, float* __restrict__ potential, int width,
                       int height, int count, float spacing) {
  int first_column = blockIdx.x * WARP * POINTS + threadIdx.x;
  int row = blockIdx.y * ROWS + threadIdx.y;
  if (first_column >= width || row >= height) return;
  float y = row * spacing;
  float x[POINTS];
#pragma unroll
  for (int p = 0; p < POINTS; ++p) x[p] = (first_column + p * WARP) * spacing;

  // Points past the edge are computed too: that is cheaper than asking in the loop.
  float sums[POINTS] = {};
#pragma unroll 4
  for (int i = 0; i < count; ++i) {
    float4 atom = atoms[i];
    float dy = y - atom.y;
    float across = dy * dy + atom.z * atom.z;
#pragma unroll
    for (int p = 0; p < POINTS; ++p) {
      float dx = x[p] - atom.x;
      sums[p] += atom.w * reciprocal_root(dx * dx + across);
    }
  }

#pragma unroll
  for (int p = 0; p < POINTS; ++p) {
    int column = first_column + p * WARP;
    if (column < width) potential[row * width + column] = sums[p];
  }
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  dim3 blocks((width + WARP * POINTS - 1) / (WARP * POINTS), (height + ROWS - 1) / ROWS);
  gather<<<blocks, dim3(WARP, ROWS)>>>(reinterpret_cast<const float4*>(atoms), potential, width,
                                       height, count, spacing);
}
