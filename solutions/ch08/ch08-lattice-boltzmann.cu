// One lattice Boltzmann step. A thread pulls in its cell's nine values and collides them in
// registers.

constexpr int DIRECTIONS = 9;

__constant__ int DX[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int DY[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ int OPPOSITE[DIRECTIONS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant__ float WEIGHT[DIRECTIONS] = {4.0f / 9,  1.0f / 9,  1.0f / 9,  1.0f / 9, 1.0f / 9,
                                         1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36};

// A coordinate is at most one step outside, so this needs no %, which is slow.
__device__ int wrap(int at, int size) {
  if (at < 0) return size - 1;
  return at == size ? 0 : at;
}

__global__ void advance(const float* input, const unsigned char* solid, float* output, int width,
                        int height, float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int plane = width * height;
  int cell = y * width + x;

  // Walls choose only an address, so a warp stays together whatever its cells are.
  bool is_wall = solid[cell] != 0;
  float f[DIRECTIONS];
#pragma unroll
  for (int q = 0; q < DIRECTIONS; ++q) {
    int from = wrap(y - DY[q], height) * width + wrap(x - DX[q], width);
    int source = solid[from] ? OPPOSITE[q] * plane + cell : q * plane + from;
    f[q] = input[is_wall ? q * plane + cell : source];
  }

  float density = 0.0f;
  float ux = 0.0f;
  float uy = 0.0f;
#pragma unroll
  for (int q = 0; q < DIRECTIONS; ++q) {
    density += f[q];
    ux += DX[q] * f[q];
    uy += DY[q] * f[q];
  }
  ux /= density;
  uy /= density;

  float base = 1.0f - 1.5f * (ux * ux + uy * uy);
#pragma unroll
  for (int q = 0; q < DIRECTIONS; ++q) {
    float along = DX[q] * ux + DY[q] * uy;
    float balance = WEIGHT[q] * density * (base + 3.0f * along + 4.5f * along * along);
    output[q * plane + cell] = is_wall ? f[q] : f[q] + omega * (balance - f[q]);
  }
}

extern "C" void solve(const float* input, const unsigned char* solid, float* output, int width,
                      int height, float omega) {
  dim3 threads(64, 4);
  dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  advance<<<blocks, threads>>>(input, solid, output, width, height, omega);
}
