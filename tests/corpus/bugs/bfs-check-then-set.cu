// Two frontier vertices share a neighbour, and both may enqueue it.
#include "../corpus.cuh"

__global__ void expand(const int* neighbour, int* visited, int* frontier, int* size) {
  int vertex = neighbour[blockIdx.x * blockDim.x + threadIdx.x];
  if (!visited[vertex]) {
    visited[vertex] = 1;  // expect: race check-then-set "visited["
    frontier[atomicAdd(size, 1)] = vertex;
  }
}

int main() {
  int* size = zeros<int>(1);
  int* neighbour = upload<int>(128, [](int i) { return i % 64; });
  expand<<<2, 64>>>(neighbour, zeros<int>(64), zeros<int>(128), size);
  return verify_value(size, 64);
}
