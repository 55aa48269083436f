// A convolutional layer as an implicit GEMM: the weights times an unrolled matrix that is never
// built. Its rows are called terms here, and its columns are the pixels of all images.
// A layer with many channels goes through Winograd's algorithm, which needs the same product.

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
  weights += blockIdx.z * layer.filters * terms;
  by_term += blockIdx.z * layer.padded_terms * layer.padded_filters;
  bool exists = term < terms && filter < layer.filters;
  by_term[term * layer.padded_filters + filter] = exists ? weights[filter * terms + term] : 0.0f;
  if (filter == 0 && blockIdx.z == 0) {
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
  input += blockIdx.z * (layer.columns / pixels) * image_size;
  by_term += blockIdx.z * layer.padded_terms * layer.padded_filters / 4;
  output += blockIdx.z * layer.filters * layer.columns;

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
    // Neighbouring columns trade places. That puts each value in another bank of registers than the
    // sum that it is added to, so that both can be read at once.
    int place = (t % TILE) ^ 1;
    input_tile[buffer][term][place] = next_inputs.x;
    input_tile[buffer][term + 1][place] = next_inputs.y;
    input_tile[buffer][term + 2][place] = next_inputs.z;
    input_tile[buffer][term + 3][place] = next_inputs.w;
  };

  // A thread owns 8 x 8 outputs: eight filters, and four columns in each half of the tile. Lanes 0
  // and 1 share their columns and lanes 0 and 2 their filters, which halves the wavefronts.
  int left = t / 2 % 16 * 4;
  int top = (t / 32 * 2 + t % 2) * 8;
  bool is_spare_warp = blockIdx.y * TILE + t / 32 * 16 >= layer.filters;
  float sums[8][8] = {};

  fetch(0);
  for (int phase = 0; phase < phases; ++phase) {
    // With two buffers one barrier is enough: slower warps are still reading the other one.
    int buffer = phase % 2;
    publish(buffer);
    __syncthreads();
    if (phase + 1 < phases) fetch(phase + 1);
    if (is_spare_warp) continue;  // It only helps with the loading.

#pragma unroll
    for (int term = 0; term < STEP; ++term) {
      float4 upper = quad(weight_tile[buffer][term][top]);
      float4 lower = quad(weight_tile[buffer][term][top + 4]);
      float w[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
      float4 a = quad(input_tile[buffer][term][left]);
      float4 b = quad(input_tile[buffer][term][left + HALF]);
      float values[8] = {a.y, a.x, a.w, a.z, b.y, b.x, b.w, b.z};
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) {
          int x = i % 2 == 0 ? j : 7 - j;  // to and fro, so that each product keeps one factor
          sums[i][x] += w[i] * values[x];
        }
      }
    }
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    int filter = blockIdx.y * TILE + top + i;
    const float* s = sums[i];
    store(output, layer, filter, blockIdx.x * TILE + left, {s[0], s[1], s[2], s[3]});
    store(output, layer, filter, blockIdx.x * TILE + left + HALF, {s[4], s[5], s[6], s[7]});
  }
}

// Computes `layers` layers of the same sizes, whose arrays lie one after another. blockIdx.z says
// which one a block works on.
void convolve(const float* input, const float* weights, float* output, int layers, int batch,
              int channels, int filters, int height, int width, int k) {
  int columns = batch * height * width;
  dim3 tiles((columns + TILE - 1) / TILE, (filters + TILE - 1) / TILE, layers);
  int padded_terms = (channels * k * k + STEP - 1) / STEP * STEP;
  int padded_filters = tiles.y * TILE;
  Layer layer{channels, filters, height, width, k, columns, padded_terms, padded_filters};

  float* by_term;
  int* offsets;
  cudaMallocAsync(&by_term, sizeof(float) * layers * padded_terms * padded_filters, 0);
  cudaMallocAsync(&offsets, sizeof(int) * padded_terms, 0);
  prepare<<<dim3(padded_terms, tiles.y, layers), TILE>>>(weights, by_term, offsets, layer);
  implicit_gemm<<<tiles, THREADS>>>(input, reinterpret_cast<float4*>(by_term),
                                    reinterpret_cast<int4*>(offsets), output, layer);
  cudaFreeAsync(by_term, 0);
  cudaFreeAsync(offsets, 0);
}

// Winograd's algorithm gets a square of 4 x 4 outputs from one product for each point of its patch:
// 36 instead of 144 with 3 x 3 filters. Larger squares would save more, but round too badly.
constexpr int SQUARE = 4;

// Two matrices take a filter and a patch of input to the points, and the third takes their products
// back. They come from polynomials' values at a few places, of which the last is infinity.
template <int K>
struct Matrices {
  static constexpr int PATCH = SQUARE + K - 1;
  float from_filter[PATCH][K] = {};
  float from_patch[PATCH][PATCH] = {};
  float to_square[SQUARE][PATCH] = {};

  Matrices() {
    const float places[] = {0, 1, -1, 0.5, -2, 2, -0.5};
    constexpr int INFINITE = PATCH - 1;
    for (int i = 0; i < PATCH; ++i) {
      // The coefficients of the polynomial that is zero at all other finite places.
      float* row = from_patch[i];
      row[0] = 1;
      for (int other = 0; other < INFINITE; ++other) {
        if (other == i) continue;
        for (int j = PATCH - 1; j >= 0; --j)
          row[j] = (j > 0 ? row[j - 1] : 0) - places[other] * row[j];
      }
    }
    for (int i = 0; i < INFINITE; ++i) {
      float powers[PATCH] = {1};
      for (int j = 1; j < PATCH; ++j) powers[j] = powers[j - 1] * places[i];
      float own_value = 0;
      for (int j = 0; j < PATCH; ++j) own_value += from_patch[i][j] * powers[j];
      for (int j = 0; j < K; ++j) from_filter[i][j] = powers[j] / own_value;
      for (int j = 0; j < SQUARE; ++j) to_square[j][i] = powers[j];
    }
    from_filter[INFINITE][K - 1] = to_square[SQUARE - 1][INFINITE] = 1;
  }
};

// Works out matrix * values * transposed matrix. load(y, x) fetches one of the values, and
// keep(i, j, result) takes one of the results.
template <int OUT, int IN, class Load, class Keep>
__device__ void transform(const float (&matrix)[OUT][IN], Load load, Keep keep) {
  float along_rows[IN][OUT] = {};
#pragma unroll
  for (int i = 0; i < IN * IN; ++i) {
    float value = load(i / IN, i % IN);
#pragma unroll
    for (int j = 0; j < OUT; ++j) along_rows[i / IN][j] += matrix[j][i % IN] * value;
  }
#pragma unroll
  for (int i = 0; i < OUT * OUT; ++i) {
    float result = 0.0f;
#pragma unroll
    for (int y = 0; y < IN; ++y) result += matrix[i / OUT][y] * along_rows[y][i % OUT];
    keep(i / OUT, i % OUT, result);
  }
}

// Each kernel below has a thread for each of `count` items, and each point is an array that long.
template <int PATCH, int IN, class Load>
__device__ void store_points(const float (&matrix)[PATCH][IN], Load load, float* first, int count) {
  transform(matrix, load,
            [&](int y, int x, float point) { first[(y * PATCH + x) * count] = point; });
}

template <int K>
__global__ void transform_weights(const float* weights, float* points, int count,
                                  Matrices<K> matrices) {
  int item = blockIdx.x * THREADS + threadIdx.x;
  if (item >= count) return;
  auto weight = [&](int p, int q) { return weights[(item * K + p) * K + q]; };
  store_points(matrices.from_filter, weight, points + item, count);
}

// How the output is cut into squares. Items run through the squares of one map in all images, and
// then of the next map.
struct Squares {
  int batch, down, across;
  int height, width;

  struct Place {
    int map, image, top, left;
  };
  __device__ Place place_of(int item) const {
    int row = item / across;
    return {row / down / batch, row / down % batch, row % down * SQUARE, item % across * SQUARE};
  }
};

template <int K>
__global__ void transform_input(const float* input, float* points, int count, Squares squares,
                                int channels, Matrices<K> matrices) {
  int item = blockIdx.x * THREADS + threadIdx.x;
  if (item >= count) return;
  Squares::Place at = squares.place_of(item);
  int height = squares.height + K - 1;
  int width = squares.width + K - 1;
  input += ((at.image * channels + at.map) * height + at.top) * width + at.left;
  // Past the edge any pixel will do, and with no branch among the loads they all start at once.
  auto pixel = [&](int y, int x) {
    return input[min(y, height - 1 - at.top) * width + min(x, width - 1 - at.left)];
  };
  store_points(matrices.from_patch, pixel, points + item, count);
}

template <int K>
__global__ void transform_output(const float* points, float* output, int count, Squares squares,
                                 int filters, Matrices<K> matrices) {
  int item = blockIdx.x * THREADS + threadIdx.x;
  if (item >= count) return;
  float square[SQUARE][SQUARE];
  auto point = [&](int y, int x) { return points[(y * Matrices<K>::PATCH + x) * count + item]; };
  transform(matrices.to_square, point, [&](int y, int x, float result) { square[y][x] = result; });

  Squares::Place at = squares.place_of(item);
  output += ((at.image * filters + at.map) * squares.height + at.top) * squares.width + at.left;
#pragma unroll
  for (int y = 0; y < SQUARE; ++y) {
    if (at.top + y >= squares.height) return;
    float* row = output + y * squares.width;
    if (squares.width % 4 == 0) {
      quad(*row) = {square[y][0], square[y][1], square[y][2], square[y][3]};
      continue;
    }
#pragma unroll
    for (int x = 0; x < SQUARE; ++x) {
      if (at.left + x < squares.width) row[x] = square[y][x];
    }
  }
}

template <int K>
void winograd(const float* input, const float* weights, float* output, int batch, int channels,
              int filters, int height, int width) {
  constexpr int POINTS = Matrices<K>::PATCH * Matrices<K>::PATCH;
  const Matrices<K> matrices;
  Squares squares{batch, (height + SQUARE - 1) / SQUARE, (width + SQUARE - 1) / SQUARE, height,
                  width};
  int columns = batch * squares.down * squares.across;
  int pairs = filters * channels;
  int inputs = channels * columns;
  int outputs = filters * columns;
  float *weight_points, *input_points, *output_points;
  cudaMallocAsync(&weight_points, sizeof(float) * POINTS * pairs, 0);
  cudaMallocAsync(&input_points, sizeof(float) * POINTS * inputs, 0);
  cudaMallocAsync(&output_points, sizeof(float) * POINTS * outputs, 0);

  auto blocks = [](int count) { return (count + THREADS - 1) / THREADS; };
  transform_input<<<blocks(inputs), THREADS>>>(input, input_points, inputs, squares, channels,
                                               matrices);
  transform_weights<<<blocks(pairs), THREADS>>>(weights, weight_points, pairs, matrices);
  // Each point is a layer of 1 x 1 filters, whose one image is a row with a pixel for each square.
  convolve(input_points, weight_points, output_points, POINTS, 1, channels, filters, 1, columns, 1);
  transform_output<<<blocks(outputs), THREADS>>>(output_points, output, outputs, squares, filters,
                                                 matrices);

  cudaFreeAsync(weight_points, 0);
  cudaFreeAsync(input_points, 0);
  cudaFreeAsync(output_points, 0);
}

extern "C" void solve(const float* input, const float* weights, float* output, int batch,
                      int channels, int filters, int height, int width, int k) {
  // With few channels the transforms save little, and their rounding errors weigh more.
  if (k >= 3 && channels * (k - 1) >= 96) {
    auto for_k = k == 3 ? winograd<3> : k == 4 ? winograd<4> : winograd<5>;
    for_k(input, weights, output, batch, channels, filters, height, width);
  } else {
    convolve(input, weights, output, 1, batch, channels, filters, height, width, k);
  }
}
