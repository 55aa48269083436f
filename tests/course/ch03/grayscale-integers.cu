__global__ void convert(const uchar3* rgb, unsigned char* gray, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;
  const uchar3 colour = rgb[i];
  gray[i] = (299 * colour.x + 587 * colour.y + 114 * colour.z) / 1000;
}

extern "C" void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  const int pixels = width * height;
  convert<<<(pixels + 127) / 128, 128>>>(reinterpret_cast<const uchar3*>(rgb), gray, pixels);
}
