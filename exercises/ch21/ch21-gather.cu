// The potential, with a thread for each point. The lesson is in ch21-gather.md, beside this file.

__global__ void gather(const float4* atoms, float* potential, int width, int height, int count,
                       float spacing) {
  // TODO: Find this thread's point, sum over all atoms, and store the result.
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  // TODO: Launch a thread for each point.
}
