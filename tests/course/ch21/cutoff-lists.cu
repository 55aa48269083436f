__global__ void chain(const float4* atoms, int* heads, int* next, int count, int pitch,
                      float side) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  next[i] =
      atomicExch(&heads[(int(atoms[i].y / side) + 2) * pitch + int(atoms[i].x / side) + 2], i);
}

__global__ void walk(const float4* atoms, const int* heads, const int* next, float* potential,
                     int width, int points, int pitch, float spacing, float cutoff) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points) return;
  const float x = point % width * spacing, y = point / width * spacing;
  const int corner = int(2 * y / cutoff) * pitch + int(2 * x / cutoff);
  float sum = 0;
  for (int bin = 0; bin < 25; ++bin) {
    for (int i = heads[corner + bin / 5 * pitch + bin % 5]; i >= 0; i = next[i]) {
      const float4 atom = atoms[i];
      const float r =
          sqrtf(atom.z * atom.z + (atom.y - y) * (atom.y - y) + (atom.x - x) * (atom.x - x));
      const float fade = 1 - (r / cutoff) * (r / cutoff);
      if (r < cutoff) sum += fade * fade * atom.w / r;
    }
  }
  potential[point] = sum;
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing, float cutoff) {
  const int pitch = int(2 * width * spacing / cutoff) + 5;
  const int bins = pitch * (int(2 * height * spacing / cutoff) + 5);
  int* heads;
  cudaMalloc(&heads, sizeof(int) * (bins + count));
  cudaMemset(heads, 0xff, sizeof(int) * bins);
  chain<<<(count + 63) / 64, 64>>>((const float4*)atoms, heads, heads + bins, count, pitch,
                                   cutoff / 2);
  walk<<<(width * height + 63) / 64, 64>>>((const float4*)atoms, heads, heads + bins, potential,
                                           width, width * height, pitch, spacing, cutoff);
  cudaFree(heads);
}
