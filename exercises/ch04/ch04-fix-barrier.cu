// Waiting in different places. The lesson is in ch04-fix-barrier.md, beside this file.
// TODO: This kernel may work today and hang tomorrow. Find the one bug.

__global__ void shift_rows(float* picture, const int* shifts, int width) {
  float* row = picture + blockIdx.x * width;
  int x = threadIdx.x;
  int source = x + shifts[blockIdx.x];

  if (source < width) {
    float pixel = row[source];
    __syncthreads();
    row[x] = pixel;
  } else {
    // These pixels wrap around from the left end.
    float pixel = row[source - width];
    __syncthreads();
    row[x] = pixel;
  }
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height, width>>>(picture, shifts, width);
}
