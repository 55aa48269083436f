constexpr int CHUNK = 4000;
__constant__ float4 chunk[CHUNK];

__global__ void add_chunk(float* potential, int width, int points, int count, float spacing) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points) return;
  float sum = 0;
  for (int i = count - 1; i >= 0; --i) {
    const float dx = chunk[i].x - point % width * spacing;
    const float dy = chunk[i].y - point / width * spacing;
    sum += chunk[i].w / sqrtf(chunk[i].z * chunk[i].z + dy * dy + dx * dx);
  }
  potential[point] += sum;
}

extern "C" void solve(const float* atoms, float* potential, int width, int height, int count,
                      float spacing) {
  const int points = width * height;
  cudaMemset(potential, 0, points * sizeof(float));
  for (int first = 0; first < count; first += CHUNK) {
    const int size = min(CHUNK, count - first);
    cudaMemcpyToSymbol(chunk, atoms + 4 * first, size * sizeof(float4), 0,
                       cudaMemcpyDeviceToDevice);
    add_chunk<<<(points + 127) / 128, 128>>>(potential, width, points, size, spacing);
  }
}
