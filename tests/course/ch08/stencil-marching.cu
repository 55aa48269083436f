// One plane at a time in shared memory, and the weights applied to each neighbour singly.
constexpr int SIDE = 16;
constexpr int STEPS = 6;

__global__ void march(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  __shared__ float tile[SIDE][SIDE];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int x = blockIdx.x * (SIDE - 2) + tx - 1;
  const int y = blockIdx.y * (SIDE - 2) + ty - 1;
  const bool exists = x >= 0 && x < width && y >= 0 && y < height;
  const bool writes = exists && min(tx, ty) > 0 && max(tx, ty) < SIDE - 1;
  const auto load = [&](int z) {
    return exists && z >= 0 && z < depth ? input[(z * height + y) * width + x] : 0.0f;
  };
  const int first = blockIdx.z * STEPS;
  float back = load(first - 1);
  float here = load(first);
  for (int z = first; z < min(first + STEPS, depth); ++z) {
    const float next = load(z + 1);
    tile[ty][tx] = here;
    __syncthreads();  // filled
    if (writes) {
      const bool inner = min(x, min(y, z)) > 0 && x < width - 1 && y < height - 1 && z < depth - 1;
      output[(z * height + y) * width + x] =
          inner ? wz * next + wz * back + wy * tile[ty + 1][tx] + wy * tile[ty - 1][tx] +
                      wx * tile[ty][tx + 1] + wx * tile[ty][tx - 1] + w0 * here
                : here;
    }
    __syncthreads();  // used
    back = here;
    here = next;
  }
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  const dim3 blocks((width + SIDE - 3) / (SIDE - 2), (height + SIDE - 3) / (SIDE - 2),
                    (depth + STEPS - 1) / STEPS);
  march<<<blocks, dim3(SIDE, SIDE)>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
