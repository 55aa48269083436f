__global__ void gather(const float* input, float* output, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) output[i] = input[i % rows * columns + i / rows];
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  gather<<<(rows * columns + 255) / 256, 256>>>(input, output, rows, columns);
}
