// One sweep of a seven-point stencil, with a thread for each point.

__global__ void sweep(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;

  // The strides are 1 along x, a row along y, and a plane along z.
  int plane = width * height;
  int i = z * plane + y * width + x;
  float value = input[i];

  bool inner = x > 0 && x < width - 1 && y > 0 && y < height - 1 && z > 0 && z < depth - 1;
  if (inner) {
    value *= w0;
    value += wx * (input[i - 1] + input[i + 1]);
    value += wy * (input[i - width] + input[i + width]);
    value += wz * (input[i - plane] + input[i + plane]);
  }
  output[i] = value;
}

extern "C" void solve(const float* input, float* output, int width, int height, int depth, float w0,
                      float wx, float wy, float wz) {
  // A whole warp lies along x, so that all seven loads coalesce.
  dim3 threads(32, 4, 2);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y,
              (depth + threads.z - 1) / threads.z);
  sweep<<<blocks, threads>>>(input, output, width, height, depth, w0, wx, wy, wz);
}
