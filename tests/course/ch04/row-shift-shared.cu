__global__ void shift_rows(float* picture, const int* shifts, int width) {
  __shared__ float moved[1024];
  float* row = picture + blockIdx.x * width;
  const int right = width - shifts[blockIdx.x];
  for (int x = threadIdx.x; x < width; x += blockDim.x) moved[(x + right) % width] = row[x];
  __syncthreads();
  for (int x = threadIdx.x; x < width; x += blockDim.x) row[x] = moved[x];
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height, 64>>>(picture, shifts, width);
}
