// The halos are rows of the slab's own array, and the overlap comes from MPI_Isend and MPI_Irecv in
// place of streams.
#include <mpi.h>

#include <vector>

__global__ void relax(const float* in, float* out, int width) {
  int x = blockIdx.y * blockDim.x + threadIdx.x;
  if (x >= width) return;
  const float* row = in + blockIdx.x * width;
  float across = row[(x + 1) % width] + row[(x + width - 1) % width];
  out[blockIdx.x * width + x] = (across + (row[x + width] + row[x - width]) + row[x]) / 5;
}

extern "C" void solve(const float* slab, float* result, int rows, int width, int steps) {
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int neighbours[2] = {(rank + ranks - 1) % ranks, (rank + 1) % ranks};
  const size_t bytes = width * sizeof(float);
  float* memory;
  cudaMalloc(&memory, 2 * (rows + 2) * bytes);
  float* now = memory + width;
  float* next = now + (rows + 2) * width;
  cudaMemcpy(now, slab, rows * bytes, cudaMemcpyDeviceToDevice);
  const auto update = [&](int first, int count) {
    if (count > 0)
      relax<<<dim3(count, width / 32 + 1), 32>>>(now + first * width, next + first * width, width);
  };

  std::vector<float> given(2 * width), taken(2 * width);
  for (int step = 0; step < steps; ++step) {
    MPI_Request requests[4];
    for (int side = 0; side < 2; ++side) {
      MPI_Irecv(&taken[side * width], width, MPI_FLOAT, neighbours[side], 1 - side, MPI_COMM_WORLD,
                &requests[side]);
      cudaMemcpy(&given[side * width], now + side * (rows - 1) * width, bytes, cudaMemcpyDefault);
      MPI_Isend(&given[side * width], width, MPI_FLOAT, neighbours[side], side, MPI_COMM_WORLD,
                &requests[2 + side]);
    }
    update(1, rows - 2);
    cudaDeviceSynchronize();
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    cudaMemcpy(now - width, &taken[0], bytes, cudaMemcpyDefault);
    cudaMemcpy(now + rows * width, &taken[width], bytes, cudaMemcpyDefault);
    update(0, 1);
    update(rows - 1, 1);
    std::swap(now, next);
  }
  cudaMemcpy(result, now, rows * bytes, cudaMemcpyDeviceToDevice);
  cudaFree(memory);
}
