// The worker's own kernels. They are built once for each toolkit and GPU, and are the known-good
// code that proves the machine before a student's code is blamed.
#include <cuda_runtime.h>

namespace {

constexpr int threads = 256;
constexpr int blocks = 2048;
constexpr unsigned long long nowhere = ~0ull;

__device__ unsigned long long found;
__device__ float sink;

__device__ size_t first_index() {
  return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ size_t grid_size() {
  return size_t{gridDim.x} * blockDim.x;
}

__global__ void add_indices() {
  atomicAdd(&found, first_index());
}

template <class Word>
__global__ void find_difference(const Word* a, const Word* b, size_t count) {
  for (size_t i = first_index(); i < count; i += grid_size()) {
    if (a[i] != b[i]) {
      atomicMin(&found, i * sizeof(Word));
      return;
    }
  }
}

__global__ void find_word(const unsigned* words, size_t count, unsigned wanted) {
  for (size_t i = first_index(); i < count; i += grid_size()) {
    if (words[i] == wanted) {
      atomicMin(&found, i * sizeof(unsigned));
      return;
    }
  }
}

__global__ void read_all(const float4* data, size_t count) {
  float sum = 0;
  for (size_t i = first_index(); i < count; i += grid_size()) {
    const float4 value = data[i];
    sum += value.x + value.y + value.z + value.w;
  }
  if (sum == 1) sink = sum;  // keeps the loads
}

constexpr int chains = 8;
constexpr int rounds = 8192;

__global__ void multiply_add(float factor, float addend) {
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = threadIdx.x + i;
#pragma unroll 64
  for (int round = 0; round < rounds; ++round) {
    for (float& value : values) value = fmaf(value, factor, addend);
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum == 1) sink = sum;  // keeps the arithmetic
}

template <class Launch>
int with_result(unsigned long long* result, unsigned long long start, Launch launch) {
  if (const cudaError_t error = cudaMemcpyToSymbol(found, &start, sizeof start)) return error;
  launch();
  if (const cudaError_t error = cudaGetLastError()) return error;
  return cudaMemcpyFromSymbol(result, found, sizeof *result);
}

}  // namespace

// Each function returns a cudaError_t.
extern "C" {

int pmpp_add_indices(int block_count, int block_size, unsigned long long* sum) {
  return with_result(sum, 0, [&] { add_indices<<<block_count, block_size>>>(); });
}

int pmpp_find_difference(const char* a, const char* b, size_t bytes, unsigned long long* offset) {
  return with_result(offset, nowhere, [&] {
    if ((reinterpret_cast<size_t>(a) | reinterpret_cast<size_t>(b) | bytes) % 4 != 0) {
      find_difference<<<blocks, threads>>>(a, b, bytes);
    } else {
      find_difference<<<blocks, threads>>>(reinterpret_cast<const unsigned*>(a),
                                           reinterpret_cast<const unsigned*>(b), bytes / 4);
    }
  });
}

int pmpp_find_word(const unsigned* words, size_t count, unsigned word, unsigned long long* offset) {
  return with_result(offset, nowhere, [&] { find_word<<<blocks, threads>>>(words, count, word); });
}

int pmpp_read_all(const float4* data, size_t bytes) {
  read_all<<<blocks, threads>>>(data, bytes / sizeof(float4));
  return cudaGetLastError();
}

int pmpp_multiply_add(int block_count, double* flops) {
  multiply_add<<<block_count, threads>>>(0.999f, 0.25f);
  *flops = 2.0 * chains * rounds * block_count * threads;
  return cudaGetLastError();
}
}
