__global__ void move_row(const float* scan, float* front, int width) {
  const float* from = scan + (blockIdx.x * gridDim.y + blockIdx.y) * width;
  float* to = front + (blockIdx.y * gridDim.x + blockIdx.x) * width;
  for (int x = threadIdx.x; x < width; x += blockDim.x) to[x] = from[x];
}

extern "C" void solve(const float* scan, float* front, int width, int height, int depth) {
  move_row<<<dim3(depth, height), 32>>>(scan, front, width);
}
