// The thread that computes an edge cell also puts it into the neighbour's halo.
#include <mpi.h>
#include <nvshmem.h>
#include <nvshmemx.h>

// Hands one cell to the neighbour that needs it, if one does. `halos` is symmetric memory for two
// rows: the one above a slab, and then the one below it.
__device__ void share(float value, float* halos, int y, int x, int rows, int width) {
  int up = (nvshmem_my_pe() + nvshmem_n_pes() - 1) % nvshmem_n_pes();
  int down = (nvshmem_my_pe() + 1) % nvshmem_n_pes();
  if (y == 0) nvshmem_float_p(halos + width + x, value, up);
  if (y == rows - 1) nvshmem_float_p(halos + x, value, down);
}

__global__ void share_edges(const float* in, float* halos, int rows, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width) return;
  share(in[x], halos, 0, x, rows, width);
  share(in[(rows - 1) * width + x], halos, rows - 1, x, rows, width);
}

// One step, which also fills the neighbours' halos for the next.
__global__ void diffuse(const float* in, const float* halos, float* out, float* next_halos,
                        int rows, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * width) return;
  int y = i / width;
  int x = i % width;
  const float* above = halos;
  const float* below = halos + width;
  const float* row = in + y * width;
  float north = y == 0 ? above[x] : row[x - width];
  float south = y == rows - 1 ? below[x] : row[x + width];
  float west = row[x == 0 ? width - 1 : x - 1];
  float east = row[x == width - 1 ? 0 : x + 1];
  float value = 0.2f * (row[x] + north + south + west + east);
  out[i] = value;
  share(value, next_halos, y, x, rows, width);
}

int blocks_for(int cells) {
  return (cells + 255) / 256;
}

// Each MPI rank becomes the PE of the same number.
int connect() {
  MPI_Comm world = MPI_COMM_WORLD;
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  attributes.mpi_comm = &world;
  return nvshmemx_init_attr(NVSHMEMX_INIT_WITH_MPI_COMM, &attributes);
}

extern "C" void solve(const float* slab, float* result, int rows, int width, int steps) {
  [[maybe_unused]] static int connected = connect();  // slow, so only once
  float* spare;
  cudaMalloc(&spare, rows * width * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  // Two pairs of halos: a step reads one pair while the neighbours write the other.
  float* pairs = static_cast<float*>(nvshmem_malloc(4 * width * sizeof(float)));

  share_edges<<<blocks_for(width), 256, 0, stream>>>(slab, pairs, rows, width);
  const float* in = slab;
  for (int step = 0; step < steps; ++step) {
    float* out = (steps - step) % 2 == 1 ? result : spare;  // the last step writes to result
    float* halos = pairs + step % 2 * 2 * width;
    float* next_halos = pairs + (step + 1) % 2 * 2 * width;
    // After this, every PE's puts have arrived, and nobody still reads next_halos.
    nvshmemx_barrier_all_on_stream(stream);
    diffuse<<<blocks_for(rows * width), 256, 0, stream>>>(in, halos, out, next_halos, rows, width);
    in = out;
  }

  cudaStreamSynchronize(stream);
  nvshmem_free(pairs);
  cudaStreamDestroy(stream);
  cudaFree(spare);
}
