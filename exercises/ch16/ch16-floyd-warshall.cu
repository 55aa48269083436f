// All shortest paths. The lesson is in ch16-floyd-warshall.md, beside this file.

// The paths with no stops on the way.
__global__ void begin(const int* weights, int* distances, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) distances[i * n + j] = i == j ? 0 : weights[i * n + j];
}

// TODO: Write a kernel for one round.

// Both arrays are n x n, row-major and on the device.
extern "C" void solve(const int* weights, int* distances, int n) {
  dim3 threads(32, 8);
  dim3 blocks((n + threads.x - 1) / threads.x, (n + threads.y - 1) / threads.y);
  begin<<<blocks, threads>>>(weights, distances, n);

  // TODO: Run the rounds.
}
