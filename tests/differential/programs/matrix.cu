// wmma, mma and ldmatrix: which lane holds which element, and what the products are.
#include <mma.h>

#include "recording.cuh"

using namespace nvcuda::wmma;
using tf32 = precision::tf32;
using bf16 = __nv_bfloat16;

constexpr int stride = 48;  // of every matrix, in elements
constexpr int matrix_elements = 32 * stride;

/// A matrix in device memory whose element at offset `i` is `value(i)`.
template <class T>
struct Matrix {
  template <class Value>
  explicit Matrix(Value value) {
    std::vector<T> elements;
    for (int i = 0; i < matrix_elements; ++i) elements.push_back(T(value(i)));
    data = to_device(elements);
  }
  Matrix(const Matrix&) = delete;
  ~Matrix() { require(cudaFree(data)); }
  T* data;
};

inline std::string result_number(int index) {
  return "result " + std::to_string(index);
}

template <int M, int N, int K, class T, class Layout>
__device__ void load(fragment<accumulator, M, N, K, T>& to, const T* from, Layout*) {
  const bool rows = std::is_same<Layout, row_major>::value;
  load_matrix_sync(to, from, stride, rows ? mem_row_major : mem_col_major);
}

template <class Fragment, class T, class Layout>
__device__ void load(Fragment& to, const T* from, Layout*) {
  load_matrix_sync(to, from, stride);
}

template <class Fragment, class Layout, class T>
__global__ void find_elements(const T* lines, const T* places, uint64_t* results) {
  Fragment line;
  Fragment place;
  load(line, lines, static_cast<Layout*>(nullptr));
  load(place, places, static_cast<Layout*>(nullptr));
  for (int i = 0; i < line.num_elements; ++i) {
    results[threadIdx.x * line.num_elements + i] = int(line.x[i]) << 8 | int(place.x[i]);
  }
}

/// Results are the line in memory, then the place in that line, of each element of each lane.
template <class Fragment, class Layout>
void check_layout(Recording& recording, const std::string& name) {
  using T = typename Fragment::storage_element_type;
  constexpr int elements = Fragment::num_elements;
  const Matrix<T> lines([](int i) { return float(i / stride); });
  const Matrix<T> places([](int i) { return float(i % stride); });
  const auto results = collect(32 * elements, [&](uint64_t* out) {
    find_elements<Fragment, Layout><<<1, 32>>>(lines.data, places.data, out);
  });
  recording.check(name, kB32, exact, results, [](int i) {
    return "lane " + std::to_string(i / elements) + ", element " + std::to_string(i % elements);
  });
}

template <class A, class B, class C, int M, int N, class In, class Out>
__global__ void multiply(const In* a, const In* b, const Out* c, bool rows, uint64_t* results) {
  __shared__ alignas(32) Out product[M * N];
  A a_part;
  B b_part;
  C sum;
  load_matrix_sync(a_part, a, stride);
  load_matrix_sync(b_part, b, stride);
  load_matrix_sync(sum, c, stride, mem_row_major);
  mma_sync(sum, a_part, b_part, sum);
  store_matrix_sync(product, sum, rows ? N : M, rows ? mem_row_major : mem_col_major);
  __syncwarp();
  for (int i = threadIdx.x; i < M * N; i += 32) results[i] = to_bits(float(product[i]));
}

/// Numbers from -`range` / 2 up, in steps of `step`.
inline auto random_values(int seed, int range, double step) {
  return
      [=](int i) { return (int(scramble(seed * matrix_elements + i) % range) - range / 2) * step; };
}

template <int M, int N, int K, class In, class Out, class LayoutA, class LayoutB>
void check_product(Recording& recording, const std::string& name, int range, double step,
                   Tolerance tolerance) {
  using A = fragment<matrix_a, M, N, K, In, LayoutA>;
  using B = fragment<matrix_b, M, N, K, In, LayoutB>;
  using T = typename A::storage_element_type;
  const int shift = std::is_same<In, uint8_t>::value ? range / 2 : 0;
  const Matrix<T> a([&](int i) { return random_values(1, range, step)(i) + shift; });
  const Matrix<T> b([&](int i) { return random_values(2, range, step)(i) + shift; });
  const Matrix<Out> c(random_values(3, range, step));
  const auto results = collect(M * N, [&](uint64_t* out) {
    multiply<A, B, fragment<accumulator, M, N, K, Out>, M, N>
        <<<1, 32>>>(a.data, b.data, c.data, std::is_same<LayoutA, row_major>::value, out);
  });
  recording.check(name, kF32, tolerance, results, result_number);
}

template <int M, int N, int K, class In, class Out>
void check_wmma(Recording& recording, const std::string& types) {
  const std::string shape =
      ".m" + std::to_string(M) + "n" + std::to_string(N) + "k" + std::to_string(K) + types;
  using Sum = fragment<accumulator, M, N, K, Out>;
  const std::string load = "wmma.load";
  check_layout<fragment<matrix_a, M, N, K, In, row_major>, row_major>(recording,
                                                                      load + ".a.row" + shape);
  check_layout<fragment<matrix_a, M, N, K, In, col_major>, col_major>(recording,
                                                                      load + ".a.col" + shape);
  check_layout<fragment<matrix_b, M, N, K, In, row_major>, row_major>(recording,
                                                                      load + ".b.row" + shape);
  check_layout<fragment<matrix_b, M, N, K, In, col_major>, col_major>(recording,
                                                                      load + ".b.col" + shape);
  check_layout<Sum, row_major>(recording, load + ".c.row" + shape);
  check_layout<Sum, col_major>(recording, load + ".c.col" + shape);
  // Sums of small integers are exact in any order.
  const int range = std::is_same<Out, int>::value ? 256 : 15;
  check_product<M, N, K, In, Out, row_major, col_major>(recording, "wmma.mma.row.col" + shape,
                                                        range, 1, exact);
  check_product<M, N, K, In, Out, col_major, row_major>(recording, "wmma.mma.col.row" + shape,
                                                        range, 1, exact);
}

/// The manual leaves the order and rounding of the sum open. Inputs are below 1 in size.
template <int M, int N, int K, class In, class Out>
void check_rounding(Recording& recording, const std::string& types, double last_place) {
  check_product<M, N, K, In, Out, row_major, col_major>(recording, "wmma.mma of fractions" + types,
                                                        2000001, 1e-6, within(0, K * last_place));
}

// clang-format off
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
#define CHECK(kernel, In, Out, text) check_warp<In, Out>(recording, text, kernel);
WARP_INSTRUCTIONS(DEFINE)
// clang-format on

template <class T>
uint32_t random_word(int index) {
  T parts[4 / sizeof(T)];
  for (T& part : parts) part = T(random_values(int(&part - parts), 15, 1)(index));
  uint32_t word;
  memcpy(&word, parts, sizeof word);
  return word;
}

template <class In, class Out>
void check_warp(Recording& recording, const char* name,
                void (*kernel)(const uint32_t*, uint64_t*)) {
  const Matrix<uint32_t> words(
      [](int i) { return i % 10 < 6 ? random_word<In>(i) : random_word<Out>(i); });
  const auto results = collect(32 * 4, [&](uint64_t* out) { kernel<<<1, 32>>>(words.data, out); });
  recording.check(name, kB32, exact, results, result_number);
}

template <int M, int N>
void check_shape(Recording& recording) {
  check_wmma<M, N, 16, half, float>(recording, ".f16.f32");
  check_wmma<M, N, 16, half, half>(recording, ".f16.f16");
  check_wmma<M, N, 16, bf16, float>(recording, ".bf16.f32");
  check_wmma<M, N, 16, signed char, int>(recording, ".s8.s32");
}

int main(int argc, char** argv) {
  Recording recording(argc, argv);
  check_shape<16, 16>(recording);
  check_shape<32, 8>(recording);
  check_shape<8, 32>(recording);
  check_wmma<16, 16, 16, uint8_t, int>(recording, ".u8.s32");
  check_wmma<16, 16, 8, tf32, float>(recording, ".tf32.f32");
  check_wmma<8, 8, 4, double, double>(recording, ".f64.f64");
  check_rounding<16, 16, 16, half, float>(recording, ".f16.f32", 0x1p-23);
  check_rounding<16, 16, 16, half, half>(recording, ".f16.f16", 0x1p-11);
  check_rounding<16, 16, 16, bf16, float>(recording, ".bf16.f32", 0x1p-23);
  check_rounding<16, 16, 8, tf32, float>(recording, ".tf32.f32", 0x1p-23);
  WARP_INSTRUCTIONS(CHECK)
  return recording.finish();
}
