// Output-centric backprojection: a thread owns a pixel, since a formula names the readings it
// needs.

constexpr int SIDE = 16;

__device__ float reading(const float* view, int detector, int detectors) {
  return detector >= 0 && detector < detectors ? view[detector] : 0.0f;
}

__global__ void backproject(const float* __restrict__ sinogram,
                            const float2* __restrict__ directions, float* image, int size,
                            int views, int detectors) {
  int column = blockIdx.x * SIDE + threadIdx.x;
  int row = blockIdx.y * SIDE + threadIdx.y;
  if (column >= size || row >= size) return;
  float x = column - (size - 1) * 0.5f;
  float y = row - (size - 1) * 0.5f;
  float middle = (detectors - 1) * 0.5f;

  // A square block casts a short shadow at every angle, so its loads share a few cache lines.
  float sum = 0.0f;
  for (int i = 0; i < views; ++i) {
    float2 direction = directions[i];
    float t = x * direction.x + y * direction.y + middle;
    int left = floorf(t);  // a cast alone would round negative places up
    float w = t - left;
    const float* view = sinogram + i * detectors;
    sum += (1.0f - w) * reading(view, left, detectors) + w * reading(view, left + 1, detectors);
  }
  image[row * size + column] = sum;
}

extern "C" void solve(const float* sinogram, const float* directions, float* image, int size,
                      int views, int detectors) {
  int blocks = (size + SIDE - 1) / SIDE;
  backproject<<<dim3(blocks, blocks), dim3(SIDE, SIDE)>>>(
      sinogram, reinterpret_cast<const float2*>(directions), image, size, views, detectors);
}
