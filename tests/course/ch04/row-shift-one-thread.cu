__device__ void reverse(float* first, float* end) {
  for (; end - first > 1; ++first) {
    const float value = *first;
    *first = *--end;
    *end = value;
  }
}

__global__ void shift_rows(float* picture, const int* shifts, int width, int height) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= height) return;
  float* row = picture + y * width;
  reverse(row, row + shifts[y]);
  reverse(row + shifts[y], row + width);
  reverse(row, row + width);
}

extern "C" void solve(float* picture, const int* shifts, int width, int height) {
  shift_rows<<<height / 32 + 1, 32>>>(picture, shifts, width, height);
}
