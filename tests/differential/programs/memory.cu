// State spaces, loads and stores of every width, asynchronous copies, calls and branches.
#include "cases.cuh"

struct Mixed {
  int8_t small;
  int16_t medium;
  float real;
  uint64_t large;
};

__constant__ int16_t constants[8] = {-1, 2, -300, 4000, -32768, 32767, 0, 77};
__device__ Mixed globals[2] = {{-3, -4, 1.5F, 1ULL << 40}, {5, 6, -0.25F, 7}};
__device__ Mixed* second_global = &globals[1];
__device__ const char* text = "simulator";

__device__ uint64_t digest(const Mixed& m) {
  return (m.large * 3 + m.small * 5 + m.medium * 7) ^ __float_as_uint(m.real);
}

__device__ __noinline__ Mixed by_value(Mixed m, int8_t small, double real) {
  return {int8_t(m.small + small), int16_t(m.medium - small), float(real), m.large + m.medium};
}

__device__ __noinline__ uint32_t fibonacci(uint32_t n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ uint32_t doubled(uint32_t x) {
  return 2 * x;
}

__device__ uint32_t (*functions[2])(uint32_t) = {fibonacci, doubled};

struct Shape {
  __device__ virtual uint32_t area(uint32_t side) const { return side; }
};
struct Square : Shape {
  __device__ uint32_t area(uint32_t side) const override { return side * side; }
};

__device__ __noinline__ uint32_t area_of(const Shape& shape, uint32_t side) {
  return shape.area(side);
}

__device__ uint32_t virtual_call(uint32_t which, uint32_t side) {
  const Shape line;
  const Square square;
  return area_of(which % 2 ? line : square, side);
}

__device__ uint32_t branches(uint32_t x, uint32_t which) {
  for (uint32_t i = 0; i < which % 9; ++i) {
    // clang-format off
    switch ((x + i) % 8) {
      case 0: x += 3; continue;
      case 1: x *= 5; break;
      case 2: x ^= 0x55; [[fallthrough]];
      case 3: x >>= 1; break;
      case 4: x = ~x; break;
      case 5: return x + i;
      case 6: x -= which; break;
      default: x <<= 2;
    }
    // clang-format on
    if (x % 13 == 0) break;
  }
  return x;
}

__device__ uint32_t local_array(uint32_t x, uint32_t index) {
  uint8_t bytes[40];
  for (int i = 0; i < 40; ++i) bytes[i] = x >> i % 24;
  bytes[x % 40] += 1;
  return bytes[index % 40];
}

__device__ uint64_t* shared_cell() {
  __shared__ alignas(16) uint64_t cells[block_threads][2];
  return cells[threadIdx.x];
}

__device__ __noinline__ uint32_t through_generic(uint64_t* pointer, uint32_t value) {
  *pointer = value;
  return __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isLocal(pointer) + 8 * *pointer;
}

__device__ uint32_t any_space(uint64_t* global, uint32_t which, uint32_t value) {
  uint64_t local = 0;
  return through_generic(which % 3 == 0 ? global : which % 3 == 1 ? shared_cell() : &local, value);
}

// clang-format off
// Fills 16 bytes with `a` and `b`, whose address in `space` is then %1.
#define AT(cell, address, text, R) \
  CASE(text, exact, uint64_t* p = cell; p[0] = a; p[1] = b; \
       asm volatile("{.reg .b64 x, y; .reg .b32 r<4>; .reg .b16 h<4>; " text "}" : OUTPUT(R) : "l"(address), "l"(b) : "memory"), R, B64, B64)
#define GLOBAL(text, R) AT(run.cell, __cvta_generic_to_global(p), text, R)
#define SHARED(text, R) AT(shared_cell(), __cvta_generic_to_shared(p), text, R)
#define ACCESSES(IN, s) \
  IN("ld" s ".s8 %0, [%1+7];", B32) IN("ld" s ".u8 %0, [%1+1];", B16) IN("ld" s ".s8 %0, [%1+2];", B16) \
  IN("ld" s ".s16 %0, [%1+6];", B64) IN("ld" s ".u16 %0, [%1+10];", B32) IN("ld" s ".s32 %0, [%1+4];", B64) \
  IN("ld" s ".v4.s8 {h0, h1, h2, h3}, [%1+4]; mov.b64 %0, {h3, h1, h2, h0};", B64) \
  IN("ld" s ".v4.u16 {h0, h1, h2, h3}, [%1+8]; mov.b32 %0, {h3, h0};", B32) \
  IN("ld" s ".v4.b32 {r0, r1, r2, r3}, [%1]; mov.b64 %0, {r3, r0};", B64) \
  IN("ld" s ".v2.b64 {x, y}, [%1]; sub.s64 %0, x, y;", B64) \
  IN("st" s ".u8 [%1+3], %2; st" s ".u16 [%1+6], %2; ld" s ".b64 %0, [%1];", B64) \
  IN("mov.b64 {h0, h1, h2, h3}, %2; st" s ".v2.u8 [%1], {h3, h0}; st" s ".v2.u16 [%1+4], {h1, h2}; ld" s ".b64 %0, [%1];", B64) \
  IN("mov.b64 {r0, r1}, %2; st" s ".v4.b32 [%1], {r1, r1, r0, r1}; ld" s ".b32 r2, [%1+4]; ld" s ".b32 r3, [%1+8]; sub.s32 %0, r2, r3;", B32)
#define GENERIC(text, R) AT(shared_cell(), p, text, R)

// Copies `a` and `b` over shared memory that is all ones.
#define COPY(text) \
  CASE(text, exact, run.cell[0] = a; run.cell[1] = b; uint64_t* p = shared_cell(); p[0] = p[1] = ~0ULL; \
       asm volatile(text :: "r"(uint32_t(__cvta_generic_to_shared(p))), "l"(run.cell), "r"(c % 17) : "memory"); \
       d = p[0] ^ (p[1] << 1), B64, B64, B64, Count)

CASES cases(Run& run) {
  ACCESSES(GLOBAL, ".global") ACCESSES(SHARED, ".shared") ACCESSES(GENERIC, ".volatile")
  GLOBAL("ld.global.cg.u32 %0, [%1+8];", B32) GLOBAL("st.global.wt.u32 [%1], 9; ld.global.cv.u64 %0, [%1];", B64)
  GLOBAL("st.release.gpu.global.u32 [%1], -2; fence.acq_rel.gpu; ld.acquire.gpu.global.u64 %0, [%1];", B64)
  GLOBAL("prefetch.global.L2 [%1]; membar.gl; add.s64 x, %1, 16; ld.global.L1::evict_last.u32 %0, [x+-4];", B32)
  VALUE(__ldg(run.operands + a % 4), B64, Count)
  COPY("cp.async.ca.shared.global [%0], [%1], 4; cp.async.wait_all;")
  COPY("cp.async.ca.shared.global [%0+8], [%1], 8; cp.async.commit_group; cp.async.wait_group 0;")
  COPY("cp.async.cg.shared.global [%0], [%1], 16; cp.async.commit_group; cp.async.commit_group; cp.async.wait_group 1;")
  COPY("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;")
  VALUE(constants[a % 8], B32, B32) VALUE(digest(globals[a % 2]), B64, B32)
  VALUE(digest(*second_global) + text[a % 10], B64, B32)
  VALUE(local_array(a, b), B32, B32, Count) VALUE(any_space(run.cell, a, b), B32, B32, B32)
  VALUE(digest(by_value({int8_t(a), int16_t(a >> 8), 0, a}, b, c)), B64, B64, B32, Tame64)
  VALUE(fibonacci(a % 8), B32, B32) VALUE(functions[a % 2](b % 8), B32, B32, B32)
  VALUE(virtual_call(a, b), B32, B32, B32) VALUE(branches(a, b), B32, B32, B32)
}
// clang-format on
