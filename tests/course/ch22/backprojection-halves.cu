__global__ void smear(const float* sinogram, const float* directions, float* image, int size,
                      int views, int detectors) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= size * size) return;
  float sum = 0;
  for (int view = views - 1 - blockIdx.y; view >= 0; view -= 2) {
    const float cosine = directions[2 * view], sine = directions[2 * view + 1];
    const float corner = (detectors - 1 - (size - 1) * (cosine + sine)) / 2;
    const float t = corner + pixel / size * sine + pixel % size * cosine;
    const int right = __float2int_ru(t);
    for (int d = max(right - 1, 0); d <= min(right, detectors - 1); ++d) {
      sum += (1 - fabsf(t - d)) * sinogram[view * detectors + d];
    }
  }
  atomicAdd(&image[pixel], sum);
}

extern "C" void solve(const float* sinogram, const float* directions, float* image, int size,
                      int views, int detectors) {
  cudaMemset(image, 0, sizeof(float) * size * size);
  smear<<<dim3((size * size + 127) / 128, 2), 128>>>(sinogram, directions, image, size, views,
                                                     detectors);
}
