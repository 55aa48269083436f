// Amdahl's law. The lesson is in ch01-amdahl.md, beside this file.

__global__ void tabulate(const float* parallel, const float* speedups, float* table, int columns) {
  // TODO: Work out this thread's row and column.

  // TODO: Fetch that row's p and that column's s, and store the overall speedup in the table.
}

extern "C" void solve(const float* parallel, const float* speedups, float* table, int rows,
                      int columns) {
  // TODO: Launch tabulate, with a thread for each entry of the table.
}
