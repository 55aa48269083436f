#pragma once

#include "recording.cuh"

// A program lists its cases in `cases(Run&)`. On the device each thread runs them all on one
// sample; on the host the same list yields their names and operand kinds.

template <Kind K, class T>
struct Operand {
  static constexpr Kind kind = K;
  using Type = T;
};
using B16 = Operand<kB16, uint16_t>;
using B32 = Operand<kB32, uint32_t>;
using B64 = Operand<kB64, unsigned long long>;
using Count = Operand<kCount, uint32_t>;
using F16 = Operand<kF16, uint16_t>;
using F16x2 = Operand<kF16x2, uint32_t>;
using BF16 = Operand<kBF16, uint16_t>;
using BF16x2 = Operand<kBF16x2, uint32_t>;
using F32 = Operand<kF32, float>;
using F64 = Operand<kF64, double>;
using Tame32 = Operand<kTame32, float>;
using Tame64 = Operand<kTame64, double>;

// The inline assembly constraint of each.
#define REGISTER_B16 "h"
#define REGISTER_B32 "r"
#define REGISTER_B64 "l"
#define REGISTER_Count "r"
#define REGISTER_F16 "h"
#define REGISTER_F16x2 "r"
#define REGISTER_BF16 "h"
#define REGISTER_BF16x2 "r"
#define REGISTER_F32 "f"
#define REGISTER_F64 "d"
#define REGISTER_Tame32 "f"
#define REGISTER_Tame64 "d"

struct Case {
  const char* name;
  Tolerance tolerance;
  Kind result;
  int operand_count;
  Kind operands[4];
};

constexpr int block_threads = 128;
constexpr int operands_per_sample = kKinds * slots;

struct Run {
  const uint64_t* operands;  // this thread's
  uint64_t* result;          // this thread's next
  uint64_t* cell;            // 32 bytes of global memory for this thread
  std::vector<Case>* list;   // on the host
};

#define BY_COUNT(a, b, c, d, macro, ...) macro
#define FOR_OPERANDS(macro, ...) \
  BY_COUNT(__VA_ARGS__, macro##4, macro##3, macro##2, macro##1, )(__VA_ARGS__)

#define FETCH(K, slot) *reinterpret_cast<const K::Type*>(run.operands + (K::kind * slots + slot))
#define LOAD1(A) [[maybe_unused]] const A::Type a = FETCH(A, lone_slot);
#define LOAD2(A, B)              \
  const A::Type a = FETCH(A, 0); \
  const B::Type b = FETCH(B, 1);
#define LOAD3(A, B, C) LOAD2(A, B) const C::Type c = FETCH(C, 2);
#define LOAD4(A, B, C, E) LOAD3(A, B, C) const E::Type e = FETCH(E, 3);

// clang-format off
#define KINDS1(A) 1, {A::kind}
#define KINDS2(A, B) 2, {A::kind, B::kind}
#define KINDS3(A, B, C) 3, {A::kind, B::kind, C::kind}
#define KINDS4(A, B, C, E) 4, {A::kind, B::kind, C::kind, E::kind}
// clang-format on

#define INPUTS1(A) REGISTER_##A(a)
#define INPUTS2(A, B) INPUTS1(A), REGISTER_##B(b)
#define INPUTS3(A, B, C) INPUTS2(A, B), REGISTER_##C(c)
#define INPUTS4(A, B, C, E) INPUTS3(A, B, C), REGISTER_##E(e)

#define PLACES1(...) " %0, %1;"
#define PLACES2(...) " %0, %1, %2;"
#define PLACES3(...) " %0, %1, %2, %3;"
#define PLACES4(...) " %0, %1, %2, %3, %4;"

/// A case whose `statement` sets `d`, of kind R, from `a`, `b`, `c` and `e`, of the kinds that
/// follow.
#ifdef __CUDA_ARCH__
#define CASE(name, tolerance, statement, R, ...)   \
  {                                                \
    FOR_OPERANDS(LOAD, __VA_ARGS__)                \
    R::Type d;                                     \
    statement;                                     \
    *reinterpret_cast<R::Type*>(run.result++) = d; \
  }
#else
#define CASE(name, tolerance, statement, R, ...) \
  add_case(run, {name, tolerance, R::kind, FOR_OPERANDS(KINDS, __VA_ARGS__)});
#endif

#define OUTPUT(R) "=" REGISTER_##R(d)
#define ASSEMBLY(name, tolerance, text, R, ...)                                                \
  CASE(name, tolerance, asm volatile(text : OUTPUT(R) : FOR_OPERANDS(INPUTS, __VA_ARGS__)), R, \
       __VA_ARGS__)

/// One instruction with plain operands.
#define NEARLY(name, tolerance, R, ...) \
  ASSEMBLY(name, tolerance, name FOR_OPERANDS(PLACES, __VA_ARGS__), R, __VA_ARGS__)
#define OP(name, R, ...) NEARLY(name, exact, R, __VA_ARGS__)

/// Instructions that may use the predicates p and q and the 32-bit register t.
#define PTX(text, R, ...) \
  ASSEMBLY(text, exact, "{.reg .pred p, q; .reg .b32 t; " text "}", R, __VA_ARGS__)

/// An instruction that sets a predicate.
#define TEST1(name, A) PTX(name " p, %1; selp.u32 %0, 1, 0, p;", B32, A)
#define TEST2(name, A) PTX(name " p, %1, %2; selp.u32 %0, 1, 0, p;", B32, A, A)

/// A C++ expression.
#define ABOUT(expression, tolerance, R, ...) \
  CASE(#expression, tolerance, d = (expression), R, __VA_ARGS__)
#define VALUE(expression, R, ...) CASE(#expression, exact, d = (expression), R, __VA_ARGS__)

#define CASES __host__ __device__ __forceinline__ void

inline void add_case(Run& run, const Case& added) {
  run.list->push_back(added);
}

CASES cases(Run& run);

__global__ void __launch_bounds__(block_threads)
    run_cases(const uint64_t* operands, uint64_t* results, uint64_t* cells, int case_count) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  Run run{operands + sample * operands_per_sample, results + sample * case_count,
          cells + sample * 4, nullptr};
  cases(run);
}

inline std::string describe_operands(const Case& tried, int sample) {
  std::string text = "(";
  for (int i = 0; i < tried.operand_count; ++i) {
    const int slot = tried.operand_count == 1 ? lone_slot : i;
    text += (i == 0 ? "" : ", ") + hex(make_operand(tried.operands[i], slot, sample));
  }
  return text + ") in thread " + std::to_string(sample);
}

int main(int argc, char** argv) {
  Recording recording(argc, argv);
  const int samples = recording.samples();
  std::vector<Case> list;
  Run run{nullptr, nullptr, nullptr, &list};
  cases(run);

  std::vector<uint64_t> operands;
  for (int i = 0; i < samples * operands_per_sample; ++i) {
    operands.push_back(make_operand(Kind(i / slots % kKinds), i % slots, i / operands_per_sample));
  }
  uint64_t* device_operands = to_device(operands);
  uint64_t* cells = to_device(std::vector<uint64_t>(samples * 4));
  const std::vector<uint64_t> all = collect(samples * list.size(), [&](uint64_t* results) {
    run_cases<<<samples / block_threads, block_threads>>>(device_operands, results, cells,
                                                          int(list.size()));
  });
  require(cudaFree(device_operands));
  require(cudaFree(cells));

  for (size_t index = 0; index < list.size(); ++index) {
    const Case& tried = list[index];
    // A lone operand has no pairs of edge values to get through.
    std::vector<uint64_t> results(tried.operand_count == 1 ? samples - samples / 4 : samples);
    for (size_t i = 0; i < results.size(); ++i) results[i] = all[i * list.size() + index];
    recording.check(tried.name, tried.result, tried.tolerance, results,
                    [&](int sample) { return describe_operands(tried, sample); });
  }
  return recording.finish();
}
