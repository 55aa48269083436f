// The online softmax: one warp for each row, which finds the maximum and the sum in a single pass.
#include <cfloat>

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 4;

// Some scores, summed up: their maximum, and the sum of exp(score - maximum).
struct Summary {
  float largest, sum;
};

__device__ Summary join(Summary a, Summary b) {
  float largest = fmaxf(a.largest, b.largest);
  return {largest, a.sum * __expf(a.largest - largest) + b.sum * __expf(b.largest - largest)};
}

__global__ void softmax(const float* __restrict__ input, float* __restrict__ output, int rows,
                        int columns) {
  int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;  // a whole warp leaves, so the shuffles are safe
  input += row * columns;
  output += row * columns;

  // Not -INFINITY: joining two empty lanes would subtract that from itself.
  Summary mine{-FLT_MAX, 0.0f};
  for (int i = threadIdx.x; i < columns; i += WARP) mine = join(mine, {input[i], 1.0f});

  // Lanes swap in pairs, so that every lane ends up with the whole row's summary.
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    mine = join(mine, {__shfl_xor_sync(0xffffffff, mine.largest, distance),
                       __shfl_xor_sync(0xffffffff, mine.sum, distance)});
  }

  float factor = 1.0f / mine.sum;
  for (int i = threadIdx.x; i < columns; i += WARP) {
    output[i] = __expf(input[i] - mine.largest) * factor;
  }
}

extern "C" void solve(const float* input, float* output, int rows, int columns) {
  int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  softmax<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(input, output, rows, columns);
}
