// A convolutional layer as an implicit GEMM: the weights times an unrolled matrix that is never
// built. Its rows are called terms here, and its columns are the pixels of all images.

constexpr int TILE = 128;  // a block computes TILE filters by TILE columns
constexpr int HALF = TILE / 2;
constexpr int STEP = 8;  // terms in one phase
constexpr int THREADS = 256;

struct Layer {
  int channels, filters, height, width, k;
  int columns;                       // batch * height * width
  int padded_terms, padded_filters;  // rounded up to whole phases and tiles
};

// Takes all divisions and bounds checks out of the main loop. It lays the weights out term by term,
// padded with zeros, and notes how far each term's input lies from the corner of its patch.
__global__ void prepare(const float* weights, float* by_term, int* offsets, Layer layer) {
  int term = blockIdx.x;
  int filter = blockIdx.y * TILE + threadIdx.x;
  int k = layer.k;
  int terms = layer.channels * k * k;
  bool exists = term < terms && filter < layer.filters;
  by_term[term * layer.padded_filters + filter] = exists ? weights[filter * terms + term] : 0.0f;
  if (filter == 0) {
    int row = term / (k * k) * (layer.height + k - 1) + term / k % k;
    offsets[term] = term < terms ? row * (layer.width + k - 1) + term % k : 0;
  }
}

__device__ float4& quad(float& first) {
  return reinterpret_cast<float4&>(first);
}

// Stores four neighbouring columns of one filter.
__device__ void store(float* output, const Layer& layer, int filter, int column, float4 sums) {
  int pixels = layer.height * layer.width;
  auto place = [&](int c) { return (c / pixels * layer.filters + filter) * pixels + c % pixels; };
  if (filter >= layer.filters || column >= layer.columns) return;
  if (pixels % 4 == 0) {
    quad(output[place(column)]) = sums;  // They are aligned, and in one image.
    return;
  }
  output[place(column)] = sums.x;
  if (column + 1 < layer.columns) output[place(column + 1)] = sums.y;
  if (column + 2 < layer.columns) output[place(column + 2)] = sums.z;
  if (column + 3 < layer.columns) output[place(column + 3)] = sums.w;
}

__global__ void __launch_bounds__(THREADS, 2)
    implicit_gemm(const float* __restrict__ input, const float4* __restrict__ by_term,
                  const int4* __restrict__ offsets, float* __restrict__ output, Layer layer) {
  __shared__ __align__(16) float weight_tile[2][STEP][TILE];
  __shared__ __align__(16) float input_tile[2][STEP][TILE];
  int t = threadIdx.x;

  // In each phase a thread fetches four weights, and four terms of one column. Columns past the end
  // repeat the last one, and are never stored.
  int pixels = layer.height * layer.width;
  int in_width = layer.width + layer.k - 1;
  int image_size = layer.channels * (layer.height + layer.k - 1) * in_width;
  int column = min(blockIdx.x * TILE + t % TILE, layer.columns - 1);
  int pixel = column % pixels;
  input += column / pixels * image_size + pixel / layer.width * in_width + pixel % layer.width;
  by_term += (t / 32 * layer.padded_filters + blockIdx.y * TILE) / 4 + t % 32;
  offsets += t / TILE;

  int phases = layer.padded_terms / STEP;
  int4 at = offsets[0];
  float4 next_weights, next_inputs;
  auto fetch = [&](int phase) {
    next_weights = by_term[phase * (STEP / 4) * layer.padded_filters];
    next_inputs = {input[at.x], input[at.y], input[at.z], input[at.w]};
    at = offsets[min(phase + 1, phases - 1) * (STEP / 4)];  // early, so that no load waits for it
  };
  auto publish = [&](int buffer) {
    quad(weight_tile[buffer][t / 32][t % 32 * 4]) = next_weights;
    int term = t / TILE * 4;
    input_tile[buffer][term][t % TILE] = next_inputs.x;
    input_tile[buffer][term + 1][t % TILE] = next_inputs.y;
    input_tile[buffer][term + 2][t % TILE] = next_inputs.z;
    input_tile[buffer][term + 3][t % TILE] = next_inputs.w;
  };

  // A thread owns 8 x 8 outputs: four filters and four columns in each half of the tile. Lanes 0
  // and 1 share their columns and lanes 0 and 2 their filters, which halves the wavefronts.
  int left = t / 2 % 16 * 4;
  int top = (t / 32 * 2 + t % 2) * 4;
  float4 sums[8][2] = {};

  fetch(0);
  for (int phase = 0; phase < phases; ++phase) {
    // With two buffers one barrier is enough: slower warps are still reading the other one.
    int buffer = phase % 2;
    publish(buffer);
    __syncthreads();
    if (phase + 1 < phases) fetch(phase + 1);

#pragma unroll
    for (int term = 0; term < STEP; ++term) {
      float4 upper = quad(weight_tile[buffer][term][top]);
      float4 lower = quad(weight_tile[buffer][term][top + HALF]);
      float w[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        float4 values = quad(input_tile[buffer][term][left + half * HALF]);
#pragma unroll
        for (int i = 0; i < 8; ++i) {
          float4& sum = sums[i][half];
          sum = {sum.x + w[i] * values.x, sum.y + w[i] * values.y, sum.z + w[i] * values.z,
                 sum.w + w[i] * values.w};
        }
      }
    }
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    int filter = blockIdx.y * TILE + top + i / 4 * HALF + i % 4;
    store(output, layer, filter, blockIdx.x * TILE + left, sums[i][0]);
    store(output, layer, filter, blockIdx.x * TILE + left + HALF, sums[i][1]);
  }
}

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  int columns = batch * height * width;
  dim3 tiles((columns + TILE - 1) / TILE, (filters + TILE - 1) / TILE);
  int padded_terms = (channels * k * k + STEP - 1) / STEP * STEP;
  int padded_filters = tiles.y * TILE;
  Layer layer{channels, filters, height, width, k, columns, padded_terms, padded_filters};

  float* by_term;
  int* offsets;
  cudaMalloc(&by_term, sizeof(float) * padded_terms * padded_filters);
  cudaMalloc(&offsets, sizeof(int) * padded_terms);
  prepare<<<dim3(padded_terms, tiles.y), TILE>>>(weights, by_term, offsets, layer);
  implicit_gemm<<<tiles, THREADS>>>(input, reinterpret_cast<float4*>(by_term),
                                    reinterpret_cast<int4*>(offsets), output, layer);
  cudaFree(by_term);
  cudaFree(offsets);
}
