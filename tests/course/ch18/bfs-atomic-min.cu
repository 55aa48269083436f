// As unsigned numbers, -1 is the largest level, so atomicMin labels exactly the unreached vertices.

__global__ void mark_source(const int* source, unsigned* levels) {
  levels[*source] = 0;
}

__global__ void relax(const int* starts, const int* to, unsigned* levels, unsigned* deepest,
                      int vertices, unsigned level) {
  for (int v = blockIdx.x * blockDim.x + threadIdx.x; v < vertices; v += gridDim.x * blockDim.x) {
    if (levels[v] != level) continue;
    *deepest = level;
    for (int e = starts[v + 1] - 1; e >= starts[v]; --e) atomicMin(levels + to[e], level + 1);
  }
}

extern "C" void solve(const int* starts, const int* from, const int* to, const int* source,
                      unsigned* levels, int vertices, int edges) {
  unsigned* d_deepest;
  cudaMalloc(&d_deepest, sizeof(unsigned));
  cudaMemset(levels, 0xff, vertices * sizeof(int));
  mark_source<<<1, 1>>>(source, levels);
  unsigned level = 0;
  unsigned deepest = 0;
  do {
    for (int round = 0; round < 4; ++round)
      relax<<<vertices / 256 + 1, 64>>>(starts, to, levels, d_deepest, vertices, level++);
    cudaMemcpy(&deepest, d_deepest, sizeof(unsigned), cudaMemcpyDeviceToHost);
  } while (deepest == level - 1);
  cudaFree(d_deepest);
}
