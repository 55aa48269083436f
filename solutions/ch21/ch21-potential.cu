// The potential as a coarsened gather: a thread owns several points of one row, which share each
// atom's load and most of its distance. A block's warps all have the same points and share out the
// atoms, so that a small map fills the GPU too.

constexpr int WARP = 32;
constexpr int WARPS = 16;
constexpr int THREADS = WARPS * WARP;
constexpr int POINTS = 4;  // for each thread

// rsqrtf without its care for denormal arguments, which costs more instructions than the root.
__device__ float reciprocal_root(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

// `across` lanes share a row. A lane's points lie that far apart, so that the stores coalesce.
__global__ void __launch_bounds__(THREADS)
    gather(const float4* __restrict__ atoms, float* __restrict__ potential, int width, int height,
           int count, float spacing, int across) {
  __shared__ float4 staged[WARPS][WARP];
  __shared__ float warp_sums[WARPS][POINTS][WARP];
  int lane = threadIdx.x;
  int warp = threadIdx.y;
  int row = (blockIdx.x * WARP + lane) / across;
  int first_column = (blockIdx.x * WARP + lane) % across;
  float y = row * spacing;
  float x[POINTS];
#pragma unroll
  for (int p = 0; p < POINTS; ++p) x[p] = (first_column + p * across) * spacing;

  // Points past the edge are computed too: that is cheaper than asking in the loop.
  float sums[POINTS] = {};
  for (int first = warp * WARP; first < count; first += THREADS) {
    // One wait for memory brings 32 atoms.
    int batch = min(WARP, count - first);
    if (lane < batch) staged[warp][lane] = atoms[first + lane];
    __syncwarp();
#pragma unroll 8
    for (int i = 0; i < batch; ++i) {
      float4 atom = staged[warp][i];
      float dy = y - atom.y;
      float off_row = dy * dy + atom.z * atom.z;
#pragma unroll
      for (int p = 0; p < POINTS; ++p) {
        float dx = x[p] - atom.x;
        sums[p] += atom.w * reciprocal_root(dx * dx + off_row);
      }
    }
    __syncwarp();
  }

#pragma unroll
  for (int p = 0; p < POINTS; ++p) warp_sums[warp][p][lane] = sums[p];
  __syncthreads();  // Every warp's sums are in.

  // Warp p finishes each lane's point p.
  int column = first_column + warp * across;
  if (warp >= POINTS || row >= height) return;
  float total = 0.0f;
  for (int w = 0; w < WARPS; ++w) total += warp_sums[w][warp][lane];
  if (column < width) potential[row * width + column] = total;
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  int across = (width + POINTS - 1) / POINTS;
  int blocks = (across * height + WARP - 1) / WARP;
  gather<<<blocks, dim3(WARP, WARPS)>>>(reinterpret_cast<const float4*>(atoms), potential, width,
                                        height, count, spacing, across);
}
