// A flat grid, momentum in place of velocity, a fast division, and sums in another order.
__global__ void advance(const float* input, const unsigned char* solid, float* output, int width,
                        int height, float omega) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  const int cells = width * height;
  if (cell >= cells) return;
  if (solid[cell]) {
    for (int q = 0; q < 9; ++q) output[q * cells + cell] = input[q * cells + cell];
    return;
  }
  const int number[3][3] = {{7, 4, 8}, {3, 0, 1}, {6, 2, 5}};
  float f[3][3];
  float density = 0;
  float flow_x = 0;
  float flow_y = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int from = (cell / width - dy + height) % height * width + (cell - dx + width) % width;
      const float value = solid[from] ? input[number[1 - dy][1 - dx] * cells + cell]
                                      : input[number[1 + dy][1 + dx] * cells + from];
      f[1 + dy][1 + dx] = value;
      density += value;
      flow_x += dx * value;
      flow_y += dy * value;
    }
  }
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const float along = dx * flow_x + dy * flow_y;
      const float squares = 4.5f * along * along - 1.5f * (flow_x * flow_x + flow_y * flow_y);
      const float weight = (dx == 0 ? 4 : 1) * (dy == 0 ? 4 : 1) / 36.0f;
      const float balance = weight * (density + 3 * along + __fdividef(squares, density));
      output[number[1 + dy][1 + dx] * cells + cell] =
          (1 - omega) * f[1 + dy][1 + dx] + omega * balance;
    }
  }
}

extern "C" void solve(const float* input, const unsigned char* solid, float* output, int width,
                      int height, float omega) {
  advance<<<(width * height + 127) / 128, 128>>>(input, solid, output, width, height, omega);
}
