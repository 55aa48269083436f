// The branch only chooses what to read. The barrier comes after it, where all threads pass.

__global__ void shift_rows(float* picture, const int* shifts, int width) {
  float* row = picture + blockIdx.x * width;
  int x = threadIdx.x;
  int source = x + shifts[blockIdx.x];

  float pixel;
  if (source < width) {
    pixel = row[source];
  } else {
    // These pixels wrap around from the left end.
    pixel = row[source - width];
  }
  __syncthreads();
  row[x] = pixel;
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height, width>>>(picture, shifts, width);
}
