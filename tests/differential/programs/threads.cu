// What threads do together: shuffles, votes, barriers and atomics.
#include "cases.cuh"

constexpr unsigned everyone = 0xffffffff;
constexpr unsigned odd_lanes = 0xaaaaaaaa;

template <class T>
__device__ T* shared_cell() {
  __shared__ uint64_t cells[block_threads];
  return reinterpret_cast<T*>(cells + threadIdx.x);
}

/// All threads of the block apply `update` to one shared word. Returns what it holds at the end.
template <class Update>
__device__ uint32_t contend(uint32_t start, Update update) {
  __shared__ uint32_t word;
  __syncthreads();
  if (threadIdx.x == 0) word = start;
  __syncthreads();
  update(&word);
  __syncthreads();
  return word;
}

__device__ void add_by_compare_and_swap(uint32_t* word, uint32_t value) {
  uint32_t guess = 0;
  for (uint32_t seen; (seen = atomicCAS(word, guess, guess + value)) != guess;) guess = seen;
}

/// Two pairs of warps each exchange values around a barrier of their own.
__device__ uint32_t exchange_at_named_barrier(uint32_t value) {
  __shared__ uint32_t values[block_threads];
  values[threadIdx.x] = value;
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  return values[threadIdx.x ^ 32];
}

// clang-format off
#define SHUFFLE(mode) \
  PTX("shfl.sync" mode ".b32 t|p, %1, %2, %3, -1; selp.b32 %0, t, 7, p;", B32, B32, Count, B32)
#define WIDTH(width) \
  VALUE(__shfl_sync(everyone, a, b, width), B32, B32, Count) \
  VALUE(__shfl_up_sync(everyone, a, b % 8, width), B32, B32, Count) \
  VALUE(__shfl_down_sync(everyone, a, b % 8, width), B32, B32, Count) \
  VALUE(__shfl_xor_sync(everyone, a, b % 32, width), B32, B32, Count)
#define IN_ODD_LANES(expression, ...) VALUE(threadIdx.x % 2 ? expression : 0, __VA_ARGS__)
#define SPECIAL(name) PTX("mov.u32 t, %%" name "; xor.b32 %0, t, %1;", B32, Count)

CASES collectives(Run& run) {
  SHUFFLE(".up") SHUFFLE(".down") SHUFFLE(".bfly") SHUFFLE(".idx") WIDTH(32) WIDTH(8)
  VALUE(__shfl_down_sync(everyone, a, 3), F64, F64)
  VALUE(__ballot_sync(everyone, a & 1), B32, B32) VALUE(__all_sync(everyone, a != 7), B32, B32)
  VALUE(__any_sync(everyone, a == 7), B32, B32) VALUE(__uni_sync(everyone, a == 7), B32, B32)
  PTX("setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, !p, -1;", B32, B32)
  VALUE(__match_any_sync(everyone, a % 5), B32, B32) VALUE(__match_any_sync(everyone, a >> 62 << 62), B32, B64)
  PTX("match.all.sync.b32 t|p, %2, -1; selp.b32 %0, t, %1, p;", B32, B32, B32)
  CASE("match.all of equal values", exact, int all; d = __match_all_sync(everyone, a / 4 > ~0U / 2, &all) - all, B32, B32)
  VALUE(__reduce_add_sync(everyone, a), B32, B32) VALUE(__reduce_xor_sync(everyone, a), B32, B32)
  VALUE(__reduce_min_sync(everyone, a), B32, B32) VALUE(__reduce_max_sync(everyone, a), B32, B32)
  VALUE(__reduce_min_sync(everyone, int(a)), B32, B32) VALUE(__reduce_max_sync(everyone, int(a)), B32, B32)
  VALUE(__reduce_and_sync(everyone, a | 0xf0f0), B32, B32) VALUE(__reduce_or_sync(everyone, a & 0xf0f0), B32, B32)
  IN_ODD_LANES(__ballot_sync(odd_lanes, a & 1), B32, B32) IN_ODD_LANES(__reduce_add_sync(odd_lanes, a), B32, B32)
  IN_ODD_LANES(__shfl_xor_sync(odd_lanes, a, 6), B32, B32) IN_ODD_LANES(__match_any_sync(odd_lanes, a % 3), B32, B32)
  VALUE(__syncthreads_count(a & 1), B32, B32) VALUE(__syncthreads_and(a != 0x807f80), B32, B32)
  VALUE(__syncthreads_or(a == 0x807f80), B32, B32) VALUE(exchange_at_named_barrier(a), B32, B32)
  SPECIAL("laneid") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_eq")
  SPECIAL("lanemask_gt") SPECIAL("lanemask_ge") SPECIAL("nctaid.x") SPECIAL("ntid.y")
}

// The cell starts as `a`. The result is what it then holds, inverted if the old value was wrong.
// Which of two double-precision NaNs a sum keeps is up to ptxas.
#define ATOMIC_AT(address, name, operands, T, ...) \
  CASE(name, T::kind == kF64 ? any_nan : exact, auto* cell = reinterpret_cast<T::Type*>(address); *cell = a; T::Type old; \
       asm volatile(name " %0, [%1], " operands ";" : "=" REGISTER_##T(old) : "l"(ADDRESS(name, cell)), \
                    REGISTER_##T(b), REGISTER_##T(a) : "memory"); \
       d = to_bits(old) == to_bits(a) ? *cell : T::Type(~to_bits(*cell)), T, T, T)
#define ADDRESS(name, cell) (name[5] == 's' ? __cvta_generic_to_shared(cell) : size_t(cell))
#define ATOMIC(operation, T) \
  ATOMIC_AT(run.cell, "atom.global" operation, "%2", T) \
  ATOMIC_AT(shared_cell<uint64_t>(), "atom.shared" operation, "%2", T)
#define REDUCTION(name, T) \
  CASE(name, exact, auto* cell = reinterpret_cast<T::Type*>(run.cell); *cell = a; \
       asm volatile(name " [%0], %1;" :: "l"(cell), REGISTER_##T(b) : "memory"); d = *cell, T, T, T)
#define ATOMIC_WIDTH(n, T) \
  ATOMIC(".add.u" n, T) ATOMIC(".min.s" n, T) ATOMIC(".min.u" n, T) ATOMIC(".max.s" n, T) \
  ATOMIC(".max.u" n, T) ATOMIC(".and.b" n, T) ATOMIC(".or.b" n, T) ATOMIC(".xor.b" n, T) \
  ATOMIC(".exch.b" n, T) ATOMIC_AT(run.cell, "atom.cas.b" n, "%2, 5", T)
#define CONTENDED(call) CASE("contended " #call, exact, d = contend(9, [=](uint32_t* word) { call; }), B32, B32)

CASES atomics(Run& run) {
  ATOMIC_WIDTH("32", B32) ATOMIC_WIDTH("64", B64) ATOMIC(".inc.u32", B32) ATOMIC(".dec.u32", B32)
  ATOMIC(".add.f32", F32) ATOMIC(".add.f64", F64) ATOMIC(".add.noftz.f16", F16) ATOMIC(".add.noftz.f16x2", F16x2)
  ATOMIC_AT(run.cell, "atom.cas.b16", "%2, 5", B16) ATOMIC_AT(run.cell, "atom.acq_rel.gpu.add.s32", "%2", B32)
  ATOMIC_AT(shared_cell<uint64_t>(), "atom.cta.add.f32", "%2", F32)
  REDUCTION("red.global.add.f32", F32) REDUCTION("red.release.gpu.max.s32", B32) REDUCTION("red.add.u64", B64)
  CONTENDED(atomicAdd(word, a)) CONTENDED(atomicMax(word, a / 3)) CONTENDED(atomicInc(word, 40))
  CONTENDED(add_by_compare_and_swap(word, a))
}  // clang-format on

CASES cases(Run& run) {
  collectives(run);
  atomics(run);
}
