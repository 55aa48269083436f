__global__ void fill_map(const float* input, const float* weights, float* output, int channels,
                         int height, int width, int k) {
  const int terms = channels * k * k;
  const int pitch = width + k - 1;
  const int plane = (height + k - 1) * pitch;
  input += blockIdx.y * channels * plane;
  weights += blockIdx.x * terms;
  output += (blockIdx.y * gridDim.x + blockIdx.x) * height * width;
  for (int pixel = threadIdx.x; pixel < height * width; pixel += blockDim.x) {
    const float* corner = input + pixel / width * pitch + pixel % width;
    float sum = 0;
    for (int t = terms - 1; t >= 0; --t) {
      sum += __fmul_rn(weights[t], corner[t / (k * k) * plane + t / k % k * pitch + t % k]);
    }
    output[pixel] = sum;
  }
}

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  fill_map<<<dim3(filters, batch), 64>>>(input, weights, output, channels, height, width, k);
}
