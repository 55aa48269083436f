// Slicing a volume another way: a three-dimensional grid, with a thread for each voxel.

__global__ void reslice(const float* scan, float* front, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;

  if (x < width && y < height && z < depth) {
    // Each index is (slice * rows in a slice + row) * width + x.
    int from = (z * height + y) * width + x;
    int to = (y * depth + z) * width + x;
    front[to] = scan[from];
  }
}

extern "C" void solve(const float* scan, float* front, int width, int height, int depth) {
  dim3 threads(32, 4, 2);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y,
              (depth + threads.z - 1) / threads.z);
  reslice<<<blocks, threads>>>(scan, front, width, height, depth);
}
