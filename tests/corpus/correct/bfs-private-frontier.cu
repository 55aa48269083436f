// A frontier in shared memory that overflows into the global one, and whose counter is clamped.
#include "../corpus.cuh"

constexpr int capacity = 16;

__global__ void expand(const int* neighbour, int* level, int* frontier, int* size) {
  __shared__ int queue[capacity], queued, start;
  if (threadIdx.x == 0) queued = 0;
  __syncthreads();
  int vertex = neighbour[blockIdx.x * blockDim.x + threadIdx.x];
  if (level[vertex] == 0 && atomicCAS(&level[vertex], 0, 1) == 0) {
    int slot = atomicAdd(&queued, 1);
    if (slot < capacity) {
      queue[slot] = vertex;
    } else {
      queued = capacity;  // expect note: race plain-store-to-atomic "queued"
      frontier[atomicAdd(size, 1)] = vertex;
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(size, queued);
  __syncthreads();
  if (threadIdx.x < queued) frontier[start + threadIdx.x] = queue[threadIdx.x];
}

int main() {
  int* size = zeros<int>(1);
  int* neighbour = upload<int>(256, [](int i) { return i % 150; });
  expand<<<2, 128>>>(neighbour, zeros<int>(150), zeros<int>(150), size);
  return verify_value(size, 150);
}
