// A lock that every thread takes, with a fence on each side of the critical section.
#include "../corpus.cuh"

__global__ void append(int* lock, int* length, int* list) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    list[*length] = *length;
    ++*length;
    __threadfence();
    atomicExch(lock, 0);
    done = true;
  }
}

int main() {
  int* list = zeros<int>(80);
  append<<<2, 40>>>(zeros<int>(1), zeros<int>(1), list);
  return verify(list, 80, [](int i) { return i; });
}
