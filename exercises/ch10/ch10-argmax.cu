// The maximum and its position. The lesson is in ch10-argmax.md, beside this file.
#include <climits>
#include <cmath>

struct Candidate {
  float value;
  int index;
};

__device__ Candidate better(Candidate a, Candidate b) {
  // TODO: Return the better of the two, whichever way round they are given.
  return a;
}

// TODO: Write a kernel in which each block finds its best candidate, and one that picks the winner.

// All pointers are device pointers. *largest and *position arrive holding garbage.
extern "C" void solve(const float* input, float* largest, int* position, int n) {
  // TODO: Allocate room for the blocks' candidates, and launch the kernels.
}
