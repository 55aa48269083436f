__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height, int r) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  const int left = max(i % width - r, 0);
  const int right = min(i % width + r + 1, width);
  const int top = max(i / width - r, 0);
  const int bottom = min(i / width + r + 1, height);
  const float weight = 1.0f / ((right - left) * (bottom - top));
  float mean = 0;
  for (int x = left; x < right; ++x) {
    for (int y = top; y < bottom; ++y) mean += weight * in[y * width + x];
  }
  out[i] = lrintf(mean);
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int width, int height, int r) {
  blur<<<width * height / 128 + 1, 128>>>(in, out, width, height, r);
}
