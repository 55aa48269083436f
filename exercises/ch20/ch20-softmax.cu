// The softmax of each row. The lesson is in ch20-softmax.md, beside this file.
#include <cfloat>

// Some scores, summed up: their maximum, and the sum of exp(score - maximum).
struct Summary {
  float largest, sum;
};

__device__ Summary join(Summary a, Summary b) {
  // TODO: Return the summary of both parts together.
  return a;
}

__global__ void softmax(const float* input, float* output, int rows, int columns) {
  // TODO: First pass: each thread joins its share of a row's scores.

  // TODO: Join the threads' summaries, so that all of them know the whole row's.

  // TODO: Second pass: write the results.
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  // TODO: Launch a warp or a block for each row.
}
