__global__ void decode(const unsigned char* secret, unsigned char* message, int count, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) message[i] = (secret[i] - (i / width + i % width)) & 255;
}

extern "C" void solve(const unsigned char* secret, unsigned char* message, int lines, int letters) {
  const int count = lines * letters;
  decode<<<count / 128 + 1, 128>>>(secret, message, count, letters);
}
