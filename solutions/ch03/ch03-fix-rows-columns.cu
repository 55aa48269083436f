// A matrix is written rows first. A dim3 is written x first, and x covers the columns.

constexpr int SIDE = 16;

struct Shape {
  int rows;
  int columns;

  __device__ bool contains(int row, int column) const { return row < rows && column < columns; }
  __device__ int index(int row, int column) const { return row * columns + column; }
};

__global__ void matmul(const float* a, Shape a_shape, const float* b, Shape b_shape, float* c,
                       Shape c_shape) {
  int row = blockIdx.y * SIDE + threadIdx.y;
  int column = blockIdx.x * SIDE + threadIdx.x;
  if (!c_shape.contains(row, column)) return;

  float sum = 0.0f;
  for (int i = 0; i < a_shape.columns; ++i) {
    sum += a[a_shape.index(row, i)] * b[b_shape.index(i, column)];
  }
  c[c_shape.index(row, column)] = sum;
}

dim3 grid_for(Shape shape) {
  return dim3((shape.columns + SIDE - 1) / SIDE, (shape.rows + SIDE - 1) / SIDE);
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  Shape a_shape = {m, k};
  Shape b_shape = {k, n};
  Shape c_shape = {m, n};
  matmul<<<grid_for(c_shape), dim3(SIDE, SIDE)>>>(a, a_shape, b, b_shape, c, c_shape);
}
