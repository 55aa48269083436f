// One lattice Boltzmann step. The lesson is in ch08-lattice-boltzmann.md, beside this file.

constexpr int DIRECTIONS = 9;

__constant__ int DX[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int DY[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ int OPPOSITE[DIRECTIONS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant__ float WEIGHT[DIRECTIONS] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                                         1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

__global__ void advance(const float* input, const unsigned char* solid, float* output, int width,
                        int height, float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // TODO: If this cell is solid, copy its values.

  // TODO: Stream: gather the nine values that arrive here in a local array.

  // TODO: Work out the density and the velocity.

  // TODO: Collide, and store the nine results.
}

extern "C" void solve(const float* input, const unsigned char* solid, float* output, int width,
                      int height, float omega) {
  dim3 threads(64, 4);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  advance<<<blocks, threads>>>(input, solid, output, width, height, omega);
}
