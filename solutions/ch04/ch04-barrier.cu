// Shifting rows in place: everybody reads, everybody waits, everybody writes.

__global__ void shift_rows(float* picture, const int* shifts, int width) {
  float* row = picture + blockIdx.x * width;
  int shift = shifts[blockIdx.x];
  int x = threadIdx.x;

  float pixel = row[(x + shift) % width];
  __syncthreads();  // From here on, the whole row is safe in the threads' registers.
  row[x] = pixel;
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height, width>>>(picture, shifts, width);
}
