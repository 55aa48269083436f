// cvt between every pair of types.
#include "cases.cuh"

// clang-format off
#define INTEGERS(X, ...) \
  X(".s8", B16, __VA_ARGS__) X(".u8", B16, __VA_ARGS__) X(".s16", B16, __VA_ARGS__) \
  X(".u16", B16, __VA_ARGS__) X(".s32", B32, __VA_ARGS__) X(".u32", B32, __VA_ARGS__) \
  X(".s64", B64, __VA_ARGS__) X(".u64", B64, __VA_ARGS__)
#define TO(t, T, modifiers, from, From) OP("cvt" modifiers t from, T, From)
#define FROM(t, T, modifiers, to, To) OP("cvt" modifiers to t, To, T)
#define ROUNDINGS(suffix, types, ...) \
  OP("cvt.rn" suffix types, __VA_ARGS__) OP("cvt.rz" suffix types, __VA_ARGS__) \
  OP("cvt.rm" suffix types, __VA_ARGS__) OP("cvt.rp" suffix types, __VA_ARGS__)
#define WITH_FLOAT(t, T, f, F) ROUNDINGS("i", t f, T, F) ROUNDINGS("", f t, F, T)
#define NARROWING(r, t, T) \
  OP("cvt" r ".relu" t ".f32", T, F32) OP("cvt" r ".satfinite" t ".f32", T, F32) \
  OP("cvt" r t "x2.f32", B32, F32, F32) OP("cvt" r ".relu" t "x2.f32", B32, F32, F32)

CASES between_integers(Run& run) {
  INTEGERS(TO, "", ".s8", B16) INTEGERS(TO, "", ".u8", B16) INTEGERS(TO, "", ".s16", B16)
  INTEGERS(TO, "", ".u16", B16) INTEGERS(TO, "", ".s32", B32) INTEGERS(TO, "", ".u32", B32)
  INTEGERS(TO, "", ".s64", B64) INTEGERS(TO, "", ".u64", B64)
  OP("cvt.sat.s8.s32", B32, B32) OP("cvt.sat.u8.s32", B32, B32) OP("cvt.sat.s16.u32", B16, B32)
  OP("cvt.sat.u16.s16", B16, B16) OP("cvt.sat.s32.u32", B32, B32) OP("cvt.sat.u32.s64", B32, B64)
  OP("cvt.sat.s32.s64", B32, B64) OP("cvt.sat.s64.u64", B64, B64) OP("cvt.sat.u64.s32", B64, B32)
  // Registers may be wider than the types.
  PTX("cvt.s32.s8 %0, %1;", B32, B32) PTX("cvt.s64.s16 %0, %1;", B64, B64)
  PTX("cvt.s64.s32 %0, %1;", B64, B64) PTX("cvt.s16.s32 %0, %1;", B32, B32)
  PTX("cvt.u8.u32 %0, %1;", B32, B32) PTX("cvt.s8.s32 %0, %1;", B64, B32)
  PTX("cvt.rzi.s8.f32 %0, %1;", B32, F32) PTX("cvt.rzi.u16.f32 %0, %1;", B32, F32)
  PTX("cvt.rn.f32.s8 %0, %1;", F32, B32) PTX("cvt.rn.f32.u16 %0, %1;", F32, B32)
  OP("cvt.pack.sat.s16.s32", B32, B32, B32) OP("cvt.pack.sat.u16.s32", B32, B32, B32)
  OP("cvt.pack.sat.s8.s32.b32", B32, B32, B32, B32) OP("cvt.pack.sat.u4.s32.b32", B32, B32, B32, B32)
}

CASES integers_and_floats(Run& run) {
  INTEGERS(WITH_FLOAT, ".f16", F16) INTEGERS(WITH_FLOAT, ".f32", F32) INTEGERS(WITH_FLOAT, ".f64", F64)
  ROUNDINGS("i.ftz", ".s32.f32", B32, F32) ROUNDINGS("i.ftz", ".u64.f32", B64, F32)
  OP("cvt.rzi.sat.s32.f32", B32, F32) OP("cvt.rn.sat.f32.s32", F32, B32)
}

CASES between_floats(Run& run) {
  ROUNDINGS("i", ".f16.f16", F16, F16) ROUNDINGS("i", ".f32.f32", F32, F32)
  ROUNDINGS("i.ftz", ".f32.f32", F32, F32) ROUNDINGS("i", ".f64.f64", F64, F64)
  ROUNDINGS("", ".f16.f32", F16, F32) ROUNDINGS(".ftz", ".f16.f32", F16, F32)
  ROUNDINGS("", ".f16.f64", F16, F64) ROUNDINGS("", ".f32.f64", F32, F64)
  ROUNDINGS(".ftz", ".f32.f64", F32, F64)
  OP("cvt.f32.f16", F32, F16) OP("cvt.f64.f16", F64, F16) OP("cvt.f64.f32", F64, F32)
  OP("cvt.ftz.f64.f32", F64, F32) OP("cvt.ftz.f32.f32", F32, F32) NEARLY("cvt.f32.f32", any_nan, F32, F32)
  OP("cvt.sat.f32.f32", F32, F32) OP("cvt.ftz.sat.f32.f32", F32, F32) OP("cvt.sat.f64.f64", F64, F64)
  OP("cvt.sat.f16.f16", F16, F16) OP("cvt.rn.sat.f16.f32", F16, F32) OP("cvt.rn.sat.f32.f64", F32, F64)
  OP("cvt.rni.sat.f32.f32", F32, F32) OP("cvt.ftz.f32.f16", F32, F16) OP("cvt.sat.f32.f16", F32, F16)
  OP("cvt.rn.bf16.f32", BF16, F32) OP("cvt.rz.bf16.f32", BF16, F32) OP("cvt.f32.bf16", F32, BF16)
  NARROWING(".rn", ".f16", F16) NARROWING(".rz", ".f16", F16)
  NARROWING(".rn", ".bf16", BF16) NARROWING(".rz", ".bf16", BF16)
  OP("cvt.rna.tf32.f32", B32, F32) OP("cvt.rna.satfinite.tf32.f32", B32, F32)
}  // clang-format on

CASES cases(Run& run) {
  between_integers(run);
  integers_and_floats(run);
  between_floats(run);
}
