// A matrix of n rows needs n + 1 row pointers.
#include "../corpus.cuh"

struct Csr {
  int rows;
  const int* starts;
};

__global__ void row_lengths(Csr matrix, int* lengths) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= matrix.rows) return;
  const int end = matrix.starts[row + 1];  // expect: out-of-bounds off-by-one "matrix.starts[50]"
  lengths[row] = end - matrix.starts[row];
}

int main() {
  int* lengths = zeros<int>(50);
  row_lengths<<<1, 64>>>(Csr{50, ramp<int>(50)}, lengths);
  return verify(lengths, 50, [](int) { return 1; });
}
