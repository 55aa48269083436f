// Everybody wait. The lesson is in ch04-barrier.md, beside this file.

__global__ void shift_rows(float* picture, const int* shifts, int width) {
  float* row = picture + blockIdx.x * width;

  // TODO: Give pixel threadIdx.x of this row its new value, without spoiling anyone else's.
  row[threadIdx.x] = 0.0f;
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height, width>>>(picture, shifts, width);
}
