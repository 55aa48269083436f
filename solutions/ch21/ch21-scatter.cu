// The potential as a scatter: a thread owns an atom, and adds to every point.

constexpr int THREADS = 64;

__global__ void scatter(const float4* atoms, float* potential, int width, int height, int count,
                        float spacing) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float4 atom = atoms[i];

  for (int row = 0; row < height; ++row) {
    float dy = row * spacing - atom.y;
    float across = dy * dy + atom.z * atom.z;
    for (int column = 0; column < width; ++column) {
      float dx = column * spacing - atom.x;
      // Every other thread adds to this point too.
      atomicAdd(&potential[row * width + column], atom.w * rsqrtf(dx * dx + across));
    }
  }
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  cudaMemset(potential, 0, sizeof(float) * width * height);
  scatter<<<(count + THREADS - 1) / THREADS, THREADS>>>(reinterpret_cast<const float4*>(atoms),
                                                        potential, width, height, count, spacing);
}
