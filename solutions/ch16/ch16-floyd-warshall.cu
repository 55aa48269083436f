// All shortest paths, with a launch for each vertex that a path may stop at.

// The paths with no stops on the way.
__global__ void begin(const int* weights, int* distances, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) distances[i * n + j] = i == j ? 0 : weights[i * n + j];
}

__global__ void allow_stop(int* distances, int n, int k) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= n || j >= n) return;

  // Row k and column k never improve in this round, so nobody writes what others are reading.
  int via = distances[i * n + k] + distances[k * n + j];
  if (via < distances[i * n + j]) distances[i * n + j] = via;
}

extern "C" void solve(const int* weights, int* distances, int n) {
  dim3 threads(32, 8);
  dim3 blocks((n + threads.x - 1) / threads.x, (n + threads.y - 1) / threads.y);
  begin<<<blocks, threads>>>(weights, distances, n);

  // A round needs all of the one before, and only the end of a launch waits for all blocks.
  for (int k = 0; k < n; ++k) allow_stop<<<blocks, threads>>>(distances, n, k);
}
