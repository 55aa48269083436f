// wmma, mma and ldmatrix: which lane holds which element, and what the products are.
#include <mma.h>

#include "recording.cuh"

using namespace nvcuda::wmma;
using tf32 = precision::tf32;
using bf16 = __nv_bfloat16;

constexpr int stride = 48;  // of every matrix, in elements
constexpr int matrix_elements = 32 * stride;

/// Makes a matrix in device memory from its elements' values.
using Upload = void* (*)(const std::vector<float>& values);

template <class T>
__global__ void convert(const float* values, T* elements) {
  const int i = blockIdx.x * stride + threadIdx.x;
  elements[i] = T(values[i]);
}

template <class T>
void* upload(const std::vector<float>& values) {
  float* source = to_device(values);
  T* elements = nullptr;
  require(cudaMalloc(&elements, matrix_elements * sizeof(T)));
  convert<<<32, stride>>>(source, elements);
  require(cudaFree(source));
  return elements;
}

/// `range` different numbers, `step` apart, from `lowest` steps up.
struct Numbers {
  int lowest;
  int range;
  double step;

  float at(int seed, int index) const {
    return float((int(scramble(seed * matrix_elements + index) % range) + lowest) * step);
  }
  std::vector<float> matrix(int seed) const {
    std::vector<float> values(matrix_elements);
    for (int i = 0; i < matrix_elements; ++i) values[i] = at(seed, i);
    return values;
  }
};
// Sums of these are exact in any order.
constexpr Numbers small_integers{-7, 15, 1};
constexpr Numbers signed_bytes{-128, 256, 1};
constexpr Numbers unsigned_bytes{0, 256, 1};
constexpr Numbers fractions{-1000000, 2000001, 1e-6};

std::string result_number(int index) {
  return "result " + std::to_string(index);
}

// For each lane: its number of elements, then up to 16 elements, of A, of B and of C.
constexpr int lane_results = 17;
constexpr int fragment_results = 32 * lane_results;

template <class Fragment>
__device__ void show(const Fragment& part, uint64_t* results) {
  results[threadIdx.x * lane_results] = part.num_elements;
  for (int i = 0; i < part.num_elements; ++i) {
    results[threadIdx.x * lane_results + 1 + i] = int(float(part.x[i]));
  }
}

/// Shows the three fragments, and then the product.
template <int M, int N, int K, class In, class Out, bool rows>
__global__ void multiply(const void* a, const void* b, const void* c, uint64_t* results) {
  __shared__ alignas(32) Out product[M * N];
  fragment<matrix_a, M, N, K, In, std::conditional_t<rows, row_major, col_major>> a_part;
  fragment<matrix_b, M, N, K, In, std::conditional_t<rows, col_major, row_major>> b_part;
  fragment<accumulator, M, N, K, Out> sum;
  using Element = typename decltype(a_part)::storage_element_type;
  constexpr layout_t layout = rows ? mem_row_major : mem_col_major;
  load_matrix_sync(a_part, static_cast<const Element*>(a), stride);
  load_matrix_sync(b_part, static_cast<const Element*>(b), stride);
  load_matrix_sync(sum, static_cast<const Out*>(c), stride, layout);
  show(a_part, results);
  show(b_part, results + fragment_results);
  show(sum, results + 2 * fragment_results);
  mma_sync(sum, a_part, b_part, sum);
  store_matrix_sync(product, sum, rows ? N : M, layout);
  __syncwarp();
#pragma unroll 1
  for (int i = threadIdx.x; i < M * N; i += 32) {
    results[3 * fragment_results + i] = to_bits(float(product[i]));
  }
}

struct Wmma {
  const char* name;
  void (*kernel)(const void*, const void*, const void*, uint64_t*);
  Upload inputs;
  Upload sums;
  int outputs;
  Numbers exact_numbers;
  double rounding_error;  // of a product of fractions; 0 if that is not tried

  std::vector<uint64_t> run(const std::vector<float>& a, const std::vector<float>& b,
                            const std::vector<float>& c) const {
    void* matrices[] = {inputs(a), inputs(b), sums(c)};
    const auto results = collect(3 * fragment_results + outputs, [&](uint64_t* out) {
      kernel<<<1, 32>>>(matrices[0], matrices[1], matrices[2], out);
    });
    for (void* matrix : matrices) require(cudaFree(matrix));
    return results;
  }

  std::vector<uint64_t> product(Numbers numbers) const {
    const auto results = run(numbers.matrix(1), numbers.matrix(2), numbers.matrix(3));
    return {results.end() - outputs, results.end()};
  }
};

/// Results are the line in memory, then the place in that line, of each element of each lane.
void check_layouts(Recording& recording, const Wmma& wmma) {
  std::vector<float> lines(matrix_elements);
  std::vector<float> places(matrix_elements);
  for (int i = 0; i < matrix_elements; ++i) {
    lines[i] = float(i / stride);
    places[i] = float(i % stride);
  }
  const auto line = wmma.run(lines, lines, lines);
  const auto place = wmma.run(places, places, places);
  for (int role = 0; role < 3; ++role) {
    const int elements = int(line[role * fragment_results]);
    std::vector<uint64_t> results(32 * elements);
    for (int i = 0; i < 32 * elements; ++i) {
      const int at = role * fragment_results + i / elements * lane_results + 1 + i % elements;
      results[i] = line[at] << 8 | place[at];
    }
    const std::string name = std::string("wmma.load.") + "abc"[role] + wmma.name;
    recording.check(name, kB32, exact, results, [elements](int i) {
      return "lane " + std::to_string(i / elements) + ", element " + std::to_string(i % elements);
    });
  }
}

void check_wmma(Recording& recording, const Wmma& wmma) {
  check_layouts(recording, wmma);
  const std::string name = std::string("wmma.mma") + wmma.name;
  recording.check(name, kF32, exact, wmma.product(wmma.exact_numbers), result_number);
  if (wmma.rounding_error == 0) return;
  recording.check(name + " of fractions", kF32, within(0, wmma.rounding_error),
                  wmma.product(fractions), result_number);
}

// The manual leaves the order and rounding of a sum open, so each of its K terms may cost a last
// place of 1.
// clang-format off
#define WMMA(M, N, K, In, Element, Out, numbers, last_place) \
  {".row.col.m" #M "n" #N "k" #K "." #In "." #Out, multiply<M, N, K, In, Out, true>, \
   upload<Element>, upload<Out>, M * N, numbers, K * last_place}, \
  {".col.row.m" #M "n" #N "k" #K "." #In "." #Out, multiply<M, N, K, In, Out, false>, \
   upload<Element>, upload<Out>, M * N, numbers, 0}
#define SHAPE(M, N) \
  WMMA(M, N, 16, half, half, float, small_integers, 0x1p-23), \
  WMMA(M, N, 16, half, half, half, small_integers, 0x1p-11), \
  WMMA(M, N, 16, bf16, bf16, float, small_integers, 0x1p-23), \
  WMMA(M, N, 16, int8_t, int8_t, int, signed_bytes, 0)
const Wmma wmmas[] = {
  SHAPE(16, 16), SHAPE(32, 8), SHAPE(8, 32),
  WMMA(16, 16, 16, uint8_t, uint8_t, int, unsigned_bytes, 0),
  WMMA(16, 16, 8, tf32, float, float, small_integers, 0x1p-23),
  WMMA(8, 8, 4, double, double, double, small_integers, 0),
};

// Each lane's registers are w[0] to w[9] on entry, and the results are left in w[6] to w[9].
#define WARP_KERNEL(kernel, text) \
  __global__ void kernel(const uint32_t* words, uint64_t* results) { \
    __shared__ alignas(16) uint32_t rows[32][12]; \
    uint32_t* w = rows[threadIdx.x]; \
    for (int i = 0; i < 10; ++i) w[i] = words[threadIdx.x * 10 + i]; \
    uint32_t d[4] = {w[6], w[7], w[8], w[9]}; \
    __syncwarp(); \
    asm volatile(text : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                 : "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]), "r"(w[4]), "r"(w[5]), \
                   "r"(uint32_t(__cvta_generic_to_shared(rows[threadIdx.x ^ 5]))) : "memory"); \
    for (int i = 0; i < 4; ++i) results[threadIdx.x * 4 + i] = d[i]; \
  }
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define MMA(shape, types, d, a, b) "mma.sync.aligned" shape ".row.col" types " " d ", " a ", " b ", " d ";"
#define SMALL(shape, types, d) MMA(shape, types, d, "{%4, %5}", "{%8}")
#define LARGE(shape, types, d) MMA(shape, types, d, "{%4, %5, %6, %7}", "{%8, %9}")
#define WARP_INSTRUCTIONS(X) \
  X(f16_k8, half, float, SMALL(".m16n8k8", ".f32.f16.f16.f32", D4)) \
  X(f16_k16, half, float, LARGE(".m16n8k16", ".f32.f16.f16.f32", D4)) \
  X(f16_sums, half, half, LARGE(".m16n8k16", ".f16.f16.f16.f16", D2)) \
  X(bf16_k16, bf16, float, LARGE(".m16n8k16", ".f32.bf16.bf16.f32", D4)) \
  X(tf32_k4, float, float, SMALL(".m16n8k4", ".f32.tf32.tf32.f32", D4)) \
  X(tf32_k8, float, float, LARGE(".m16n8k8", ".f32.tf32.tf32.f32", D4)) \
  X(s8_m8, int8_t, int, MMA(".m8n8k16", ".s32.s8.s8.s32", D2, "{%4}", "{%8}")) \
  X(s8_k16, int8_t, int, SMALL(".m16n8k16", ".s32.s8.u8.s32", D4)) \
  X(s8_k32, int8_t, int, LARGE(".m16n8k32", ".satfinite.s32.u8.s8.s32", D4)) \
  X(load_one, half, int, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%10];") \
  X(load_two, half, int, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 " D2 ", [%10];") \
  X(load_four, half, int, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 " D4 ", [%10];") \
  X(transpose, half, int, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %4;")
#define DEFINE(kernel, In, Out, text) WARP_KERNEL(kernel, text)
#define CHECK(kernel, In, Out, text) check_warp(recording, text, kernel, random_word<In>, random_word<Out>);
WARP_INSTRUCTIONS(DEFINE)
// clang-format on

template <class T>
uint32_t random_word(int index) {
  T parts[4 / sizeof(T)];
  for (T& part : parts) part = T(small_integers.at(int(&part - parts), index));
  uint32_t word;
  memcpy(&word, parts, sizeof word);
  return word;
}

void check_warp(Recording& recording, const char* name, void (*kernel)(const uint32_t*, uint64_t*),
                uint32_t (*input)(int), uint32_t (*sum)(int)) {
  std::vector<uint32_t> words(32 * 10);
  for (int i = 0; i < 32 * 10; ++i) words[i] = i % 10 < 6 ? input(i) : sum(i);
  uint32_t* device_words = to_device(words);
  const auto results =
      collect(32 * 4, [&](uint64_t* out) { kernel<<<1, 32>>>(device_words, out); });
  require(cudaFree(device_words));
  recording.check(name, kB32, exact, results, result_number);
}

int main(int argc, char** argv) {
  Recording recording(argc, argv);
  for (const Wmma& wmma : wmmas) check_wmma(recording, wmma);
  WARP_INSTRUCTIONS(CHECK)
  return recording.finish();
}
