// Floating-point instructions, from half to double precision.
#include "cases.cuh"

// clang-format off
#define ROUNDED(r, t, T) \
  OP("add" r t, T, T, T) OP("sub" r t, T, T, T) OP("mul" r t, T, T, T) OP("fma" r t, T, T, T, T) \
  OP("div" r t, T, T, T) OP("rcp" r t, T, T) OP("sqrt" r t, T, T) \
  ASSEMBLY("fma" r t " that cancels", exact, "mul.rn" t " %0, %1, %2; neg" t " %0, %0; fma" r t " %0, %1, %2, %0;", T, T, T)
#define COMPARISONS(X, ...) \
  X(".eq", __VA_ARGS__) X(".ne", __VA_ARGS__) X(".lt", __VA_ARGS__) X(".le", __VA_ARGS__) \
  X(".gt", __VA_ARGS__) X(".ge", __VA_ARGS__) X(".equ", __VA_ARGS__) X(".neu", __VA_ARGS__) \
  X(".ltu", __VA_ARGS__) X(".leu", __VA_ARGS__) X(".gtu", __VA_ARGS__) X(".geu", __VA_ARGS__) \
  X(".num", __VA_ARGS__) X(".nan", __VA_ARGS__)
#define SETP(comparison, t, T) TEST2("setp" comparison t, T)
#define SIGN_AND_ORDER(t, T) \
  OP("abs" t, T, T) OP("neg" t, T, T) OP("min" t, T, T, T) OP("max" t, T, T, T)
#define KEEPING_NAN(f, t, T) OP("min" f ".NaN" t, T, T, T) OP("max" f ".NaN" t, T, T, T)
#define UNROUNDED(t, T) OP("add" t, T, T, T) OP("sub" t, T, T, T) OP("mul" t, T, T, T)
#define PRECISION(t, T) \
  UNROUNDED(t, T) ROUNDED(".rn", t, T) ROUNDED(".rz", t, T) ROUNDED(".rm", t, T) ROUNDED(".rp", t, T) \
  OP("mad.rn" t, T, T, T, T) SIGN_AND_ORDER(t, T) COMPARISONS(SETP, t, T)
#define CLASSES(t, T) \
  TEST1("testp.finite" t, T) TEST1("testp.infinite" t, T) TEST1("testp.number" t, T) \
  TEST1("testp.notanumber" t, T) TEST1("testp.normal" t, T) TEST1("testp.subnormal" t, T) \
  OP("copysign" t, T, T, T) OP("set.ltu.u32" t, B32, T, T) OP("set.ge.f32" t, F32, T, T)

// The bounds are the PTX manual's. It bounds sine and cosine only up to 100 pi, and more tightly
// up to 2 pi.
#define TURNS(name) \
  NEARLY(name, within(0, 3.76e-5), F32, Tame32) \
  CASE(name " of a / 11", within(0, 6.75e-7), asm(name " %0, %1;" : "=f"(d) : "f"(a / 11)), F32, Tame32) \
  CASE(name " of 0, infinity or NaN", any_nan, asm(name " %0, %1;" : "=f"(d) : "f"(isfinite(a) ? a * 0 : a)), F32, F32)
#define APPROXIMATE(t) \
  NEARLY("rcp.approx" t, within(1), F32, F32) NEARLY("sqrt.approx" t, within(2), F32, F32) \
  NEARLY("rsqrt.approx" t, within(2), F32, F32) NEARLY("ex2.approx" t, within(2), F32, F32) \
  NEARLY("lg2.approx" t, within(4, 0x1p-22), F32, F32) TURNS("sin.approx" t) TURNS("cos.approx" t) \
  NEARLY("div.approx" t, within(2), F32, F32, F32) NEARLY("div.full" t, within(2), F32, F32, F32)

#define SET(comparison, t, T) OP("set" comparison t t, T, T, T)
#define SETP_PAIR(comparison, t, T) \
  PTX("setp" comparison t " p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;", B32, T, T)
#define HALF(t, T) \
  UNROUNDED(t, T) UNROUNDED(".ftz" t, T) UNROUNDED(".rn.sat" t, T) \
  OP("fma.rn" t, T, T, T, T) OP("fma.rn.ftz" t, T, T, T, T) OP("fma.rn.sat" t, T, T, T, T) \
  OP("fma.rn.relu" t, T, T, T, T) SIGN_AND_ORDER(t, T) SIGN_AND_ORDER(".ftz" t, T) \
  KEEPING_NAN("", t, T) COMPARISONS(SET, t, T) OP("set.lt.u32" t, B32, T, T) \
  OP("set.eq.ftz" t t, T, T, T) \
  NEARLY("ex2.approx" t, within(2), T, T) NEARLY("tanh.approx" t, within(1, 4.93e-4), T, T)
#define BRAIN(t, T) \
  OP("fma.rn" t, T, T, T, T) OP("fma.rn.relu" t, T, T, T, T) SIGN_AND_ORDER(t, T) KEEPING_NAN("", t, T)

CASES single_and_double(Run& run) {
  PRECISION(".f32", F32) PRECISION(".ftz.f32", F32) PRECISION(".f64", F64)
  CLASSES(".f32", F32) CLASSES(".f64", F64)
  KEEPING_NAN("", ".f32", F32) KEEPING_NAN(".ftz", ".f32", F32)
  UNROUNDED(".sat.f32", F32) UNROUNDED(".rz.ftz.sat.f32", F32) OP("fma.rn.sat.f32", F32, F32, F32, F32)
  OP("slct.f32.f32", F32, F32, F32, F32) OP("slct.ftz.u64.f32", B64, B64, B64, F32)
  PTX("fma.rn.f32 %0, %1, 0f40490FDB, 1.5;", F32, F32) PTX("add.f64 %0, %1, 0dBFF0000000000001;", F64, F64)
  PTX("setp.lt.f32 q, %3, 0.0; setp.gtu.or.f32 p, %1, %2, !q; selp.f32 %0, %1, 0f3F800000, p;", F32, F32, F32, F32)
}

CASES approximate(Run& run) {
  APPROXIMATE(".f32") APPROXIMATE(".ftz.f32")
  NEARLY("tanh.approx.f32", within(8192), F32, F32)
  // These two give only the upper word, so its last place is 2^32 ulps.
  NEARLY("rcp.approx.ftz.f64", within(0x1p32), F64, F64)
  NEARLY("rsqrt.approx.ftz.f64", within(0x1p32), F64, F64)
  NEARLY("rsqrt.approx.f64", within(2), F64, F64)
}

CASES halves(Run& run) {
  HALF(".f16", F16) HALF(".f16x2", F16x2) BRAIN(".bf16", BF16) BRAIN(".bf16x2", BF16x2)
  COMPARISONS(SETP, ".f16", F16) COMPARISONS(SETP_PAIR, ".f16x2", F16x2)
  OP("set.gt.u16.f16", B16, F16, F16) OP("set.le.f16.f32", F16, F32, F32)
}
// clang-format on

CASES cases(Run& run) {
  single_and_double(run);
  approximate(run);
  halves(run);
}
