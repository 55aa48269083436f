// Exchange halos with MPI. The lesson is in ch23-mpi-halo.md, beside this file.
#include <mpi.h>

// One step for `count` rows of a slab, from row `first` on. Only the slab's first row reads
// `above`, and only its last row reads `below`.
__global__ void diffuse(const float* in, const float* above, const float* below, float* out,
                        int rows, int width, int first, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count * width) return;
  int y = first + i / width;
  int x = i % width;
  const float* row = in + y * width;
  float north = y == 0 ? above[x] : row[x - width];
  float south = y == rows - 1 ? below[x] : row[x + width];
  float west = row[x == 0 ? width - 1 : x - 1];
  float east = row[x == width - 1 ? 0 : x + 1];
  out[y * width + x] = 0.2f * (row[x] + north + south + west + east);
}

int blocks_for(int cells) {
  return (cells + 255) / 256;
}

// Fills the halos from the neighbours' edge rows. `staging` is host memory for four rows.
void exchange(const float* in, float* above, float* below, float* staging, int rows, int width) {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // TODO: Work out which rank is above this one, and which is below.
  float* first_row = staging;
  float* last_row = first_row + width;
  float* from_above = last_row + width;
  float* from_below = from_above + width;

  // TODO: Copy the first and the last row of `in` to the host.

  // TODO: Send each to the neighbour that needs it, and receive theirs.

  // TODO: Copy what you received to `above` and `below`.
}

extern "C" void solve(const float* slab, float* result, int rows, int width, int steps) {
  float *spare, *above, *below;
  cudaMalloc(&spare, rows * width * sizeof(float));
  cudaMalloc(&above, width * sizeof(float));
  cudaMalloc(&below, width * sizeof(float));
  float* staging;
  cudaMallocHost(&staging, 4 * width * sizeof(float));

  const float* in = slab;
  for (int left = steps; left > 0; --left) {
    float* out = left % 2 == 1 ? result : spare;  // so that the last step writes to result
    exchange(in, above, below, staging, rows, width);
    diffuse<<<blocks_for(rows * width), 256>>>(in, above, below, out, rows, width, 0, rows);
    in = out;
  }

  cudaFreeHost(staging);
  cudaFree(spare);
  cudaFree(above);
  cudaFree(below);
}
