// Exchange halos with NCCL. The lesson is in ch23-nccl.md, beside this file.
#include <mpi.h>
#include <nccl.h>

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

// Rank 0 makes an id, MPI hands it round, and everybody who shows that id joins one communicator.
ncclComm_t connect() {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  ncclUniqueId id;
  if (rank == 0) ncclGetUniqueId(&id);
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  ncclComm_t comm;
  ncclCommInitRank(&comm, ranks, id, rank);
  return comm;
}

// Queues the filling of the halos in a stream. All three pointers are device pointers.
void exchange(const float* in, float* above, float* below, int rows, int width,
              cudaStream_t stream) {
  static ncclComm_t comm = connect();  // slow, so only once
  int rank, ranks;
  ncclCommUserRank(comm, &rank);
  ncclCommCount(comm, &ranks);
  int up = (rank + ranks - 1) % ranks;
  int down = (rank + 1) % ranks;

  // TODO: Send this rank's first and last row, and receive the neighbours' rows.
}

extern "C" void solve(const float* slab, float* result, int rows, int width, int steps) {
  float *spare, *above, *below;
  cudaMalloc(&spare, rows * width * sizeof(float));
  cudaMalloc(&above, width * sizeof(float));
  cudaMalloc(&below, width * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  const float* in = slab;
  for (int left = steps; left > 0; --left) {
    float* out = left % 2 == 1 ? result : spare;  // so that the last step writes to result
    exchange(in, above, below, rows, width, stream);
    diffuse<<<blocks_for(rows * width), 256, 0, stream>>>(in, above, below, out, rows, width, 0,
                                                          rows);
    in = out;
  }

  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  cudaFree(spare);
  cudaFree(above);
  cudaFree(below);
}
