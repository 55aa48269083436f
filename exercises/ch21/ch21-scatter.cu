// The potential, with a thread for each atom. The lesson is in ch21-scatter.md, beside this file.

constexpr int THREADS = 64;

__global__ void scatter(const float4* atoms, float* potential, int width, int height, int count,
                        float spacing) {
  // TODO: Load this thread's atom, and add its part to every point of the grid.
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  // TODO: potential holds garbage.
  scatter<<<(count + THREADS - 1) / THREADS, THREADS>>>(reinterpret_cast<const float4*>(atoms),
                                                        potential, width, height, count, spacing);
}
