// Amdahl's law as a table: a block for each row, and a thread for each column.

__global__ void tabulate(const float* parallel, const float* speedups, float* table, int columns) {
  int row = blockIdx.x;
  int column = threadIdx.x;

  float p = parallel[row];
  float s = speedups[column];
  // The program used to take 1. Only its parallel part shrinks.
  float new_time = (1.0f - p) + p / s;
  table[row * columns + column] = 1.0f / new_time;
}

extern "C" void solve(const float* parallel, const float* speedups, float* table, int rows,
                      int columns) {
  tabulate<<<rows, columns>>>(parallel, speedups, table, columns);
}
