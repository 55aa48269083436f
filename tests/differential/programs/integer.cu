// Integer, bit, predicate and video instructions.
#include "cases.cuh"

// clang-format off
#define ARITHMETIC(t, T) \
  OP("add" t, T, T, T) OP("sub" t, T, T, T) OP("mul.lo" t, T, T, T) OP("mul.hi" t, T, T, T) \
  OP("mad.lo" t, T, T, T, T) OP("mad.hi" t, T, T, T, T) OP("sad" t, T, T, T, T) \
  OP("div" t, T, T, T) OP("rem" t, T, T, T) OP("min" t, T, T, T) OP("max" t, T, T, T) \
  OP("shr" t, T, T, Count) \
  TEST2("setp.eq" t, T) TEST2("setp.ne" t, T) TEST2("setp.lt" t, T) TEST2("setp.le" t, T) \
  TEST2("setp.gt" t, T) TEST2("setp.ge" t, T) OP("set.lt.u32" t, B32, T, T)

#define WIDTH(n, T) \
  ARITHMETIC(".s" n, T) ARITHMETIC(".u" n, T) OP("abs.s" n, T, T) OP("neg.s" n, T, T) \
  OP("and.b" n, T, T, T) OP("or.b" n, T, T, T) OP("xor.b" n, T, T, T) OP("not.b" n, T, T) \
  OP("cnot.b" n, T, T) OP("shl.b" n, T, T, Count) OP("shr.b" n, T, T, Count) \
  TEST2("setp.eq.b" n, T) TEST2("setp.lo.u" n, T) TEST2("setp.ls.u" n, T) \
  TEST2("setp.hi.u" n, T) TEST2("setp.hs.u" n, T) \
  OP("slct.b" n ".s32", T, T, T, B32) \
  PTX("setp.lt.s32 p, %3, 0; selp.b" n " %0, %1, %2, p;", T, T, T, B32) \
  PTX("add.s" n " %0, %1, -5;", T, T) PTX("setp.lt.s" n " p, %1, -1; selp.s" n " %0, -1, 2, p;", T, T)

#define WIDE(t, W, T) OP("mul.wide" t, W, T, T) OP("mad.wide" t, W, T, T, W)

#define BITS(n, T) \
  OP("popc.b" n, B32, T) OP("clz.b" n, B32, T) OP("brev.b" n, T, T) \
  OP("bfind.u" n, B32, T) OP("bfind.s" n, B32, T) \
  OP("bfind.shiftamt.u" n, B32, T) OP("bfind.shiftamt.s" n, B32, T) \
  PTX("{.reg .b32 u; and.b32 t, %2, 255; and.b32 u, %3, 255; bfe.u" n " %0, %1, t, u;}", T, T, Count, Count) \
  PTX("{.reg .b32 u; and.b32 t, %2, 255; and.b32 u, %3, 255; bfe.s" n " %0, %1, t, u;}", T, T, Count, Count) \
  PTX("{.reg .b32 u; and.b32 t, %3, 255; and.b32 u, %4, 255; bfi.b" n " %0, %1, %2, t, u;}", T, T, T, Count, Count)

// The carry of the first instruction goes through the second, whose own is then added or taken.
#define CARRIES(t, T) \
  PTX("{.reg " t " x; add.cc" t " x, %1, %2; addc.cc" t " x, %3, %1; addc" t " %0, x, x;}", T, T, T, T) \
  PTX("{.reg " t " x; sub.cc" t " x, %1, %2; subc.cc" t " x, %3, %1; subc" t " %0, x, %2;}", T, T, T, T) \
  PTX("{.reg " t " x; mad.lo.cc" t " x, %1, %2, %3; madc.hi.cc" t " x, %1, %2, x; addc" t " %0, x, x;}", T, T, T, T) \
  PTX("{.reg " t " x; mad.hi.cc" t " x, %1, %2, %3; madc.lo" t " %0, %1, %3, x;}", T, T, T, T)

#define SIGNS(name, ...) \
  OP(name ".u32", __VA_ARGS__) OP(name ".s32", __VA_ARGS__)
#define MODES(name, t, ...) OP(name ".clamp" t, __VA_ARGS__) OP(name ".wrap" t, __VA_ARGS__)
#define PRMT(mode) OP("prmt.b32" mode, B32, B32, B32, B32)
#define LOP3(table) PTX("lop3.b32 %0, %1, %2, %3, " table ";", B32, B32, B32, B32)
#define LOGIC(text) \
  PTX("setp.lt.s32 p, %1, 0; setp.lt.s32 q, %2, 0; " text " selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;", B32, B32, B32)
#define COMBINED(operation, c) \
  PTX("{.reg .pred c; setp.lt.s32 c, %3, 0; setp.lt" operation ".s32 p|q, %1, %2, " c "; selp.u32 t, 1, 0, p; @q add.u32 t, t, 2; set.gt" operation ".u32.u32 %0, %1, %2, " c "; xor.b32 %0, %0, t;}", B32, B32, B32, B32)

#define SIMD1(name) VALUE(name##2(a), B32, B32) VALUE(name##4(a), B32, B32)
#define SIMD2(name) VALUE(name##2(a, b), B32, B32, B32) VALUE(name##4(a, b), B32, B32, B32)
#define SIMD_SIGNS(name) SIMD2(name##s) SIMD2(name##u)
#define VIDEO(name) OP(name, B32, B32, B32, B32)

CASES arithmetic(Run& run) {
  WIDTH("16", B16) WIDTH("32", B32) WIDTH("64", B64)
  WIDE(".s16", B32, B16) WIDE(".u16", B32, B16) WIDE(".s32", B64, B32) WIDE(".u32", B64, B32)
  OP("add.sat.s32", B32, B32, B32) OP("sub.sat.s32", B32, B32, B32)
  OP("mad.hi.sat.s32", B32, B32, B32, B32) OP("mad24.hi.sat.s32", B32, B32, B32, B32)
  SIGNS("mul24.lo", B32, B32, B32) SIGNS("mul24.hi", B32, B32, B32)
  SIGNS("mad24.lo", B32, B32, B32, B32) SIGNS("mad24.hi", B32, B32, B32, B32)
  CARRIES(".u32", B32) CARRIES(".s32", B32) CARRIES(".u64", B64) CARRIES(".s64", B64)
  PTX("add.cc.u32 t, %1, %2; subc.u32 %0, %1, %2;", B32, B32, B32)
  PTX("sub.cc.u32 t, %1, %2; addc.u32 %0, %1, %2;", B32, B32, B32)
  PTX("shr.u32 t, %1, 32; shl.b32 %0, %1, 7; shr.s32 %0, %0, 9; shr.u32 %0, %0, 2; xor.b32 %0, %0, t;", B32, B32)
  PTX("shl.b64 %0, %1, 3; shr.s64 %0, %0, 9; shr.u64 %0, %0, 2;", B64, B64)
  PTX("shl.b16 %0, %1, 3; shr.s16 %0, %0, 5; shr.u16 %0, %0, 2;", B16, B16)
  SIGNS("dp4a.u32", B32, B32, B32, B32) SIGNS("dp4a.s32", B32, B32, B32, B32)
  SIGNS("dp2a.lo.u32", B32, B32, B32, B32) SIGNS("dp2a.hi.s32", B32, B32, B32, B32)
  VALUE(uint64_t((__uint128_t(a) << 64 | b) / (c | 1)), B64, B64, B64, B64)
  VALUE(uint64_t((__int128(a) * int64_t(b) - c) >> 40), B64, B64, B64, B64)
}

CASES bits(Run& run) {
  BITS("32", B32) BITS("64", B64)
  MODES("shf.l", ".b32", B32, B32, B32, Count) MODES("shf.r", ".b32", B32, B32, B32, Count)
  MODES("bmsk", ".b32", B32, Count, Count)
  MODES("szext", ".s32", B32, B32, Count) MODES("szext", ".u32", B32, B32, Count)
  VALUE(__fns(a, b % 32, int(c % 16) - 8), B32, B32, Count, Count)
  PRMT("") PRMT(".f4e") PRMT(".b4e") PRMT(".rc8") PRMT(".ecl") PRMT(".ecr") PRMT(".rc16")
  LOP3("0x96") LOP3("0xe8") LOP3("0x1b") LOP3("0xca")
  LOGIC("and.pred p, p, q;") LOGIC("or.pred p, p, q;") LOGIC("xor.pred p, p, q;")
  LOGIC("not.pred p, q;") LOGIC("and.pred p, p, !q;") LOGIC("@q not.pred p, p;")
  LOGIC("@!q setp.eq.s32 p, %1, %2;") LOGIC("xor.pred p, p, 1;")
  COMBINED(".and", "c") COMBINED(".or", "!c") COMBINED(".xor", "c")
  OP("set.ge.f32.s32", F32, B32, B32) OP("set.ne.s32.b64", B32, B64, B64)
}

CASES video(Run& run) {
  SIMD1(__vabs) SIMD1(__vabsss) SIMD1(__vneg) SIMD1(__vnegss)
  SIMD2(__vadd) SIMD2(__vaddss) SIMD2(__vaddus) SIMD2(__vsub) SIMD2(__vsubss) SIMD2(__vsubus)
  SIMD2(__vhaddu) SIMD2(__vcmpeq) SIMD2(__vcmpne) SIMD2(__vseteq) SIMD2(__vsetne)
  SIMD_SIGNS(__vavg) SIMD_SIGNS(__vabsdiff) SIMD_SIGNS(__vsad) SIMD_SIGNS(__vmin) SIMD_SIGNS(__vmax)
  SIMD_SIGNS(__vcmplt) SIMD_SIGNS(__vcmpge) SIMD_SIGNS(__vsetle) SIMD_SIGNS(__vsetgt)
  VIDEO("vadd4.u32.s32.u32.sat") VIDEO("vsub2.s32.u32.s32.sat") VIDEO("vavrg4.s32.s32.s32")
  VIDEO("vavrg2.u32.u32.u32") VIDEO("vmin4.s32.s32.u32") VIDEO("vmax2.u32.u32.s32.sat")
  VIDEO("vsub4.s32.s32.s32.add") VIDEO("vabsdiff2.s32.s32.s32.add") VIDEO("vadd2.u32.u32.u32.add")
  VIDEO("vset4.s32.u32.lt") VIDEO("vset2.u32.u32.ge.add") VIDEO("vset4.u32.u32.ne.add")
  VIDEO("vshr.u32.u32.u32.clamp.add") VIDEO("vshl.u32.u32.u32.clamp.add")
  VALUE(__vimax3_s16x2_relu(a, b, c), B32, B32, B32, B32)
  VALUE(__viaddmin_s32(a, b, c), B32, B32, B32, B32)
  VALUE(__hadd(int(a), int(b)), B32, B32, B32) VALUE(__urhadd(a, b), B32, B32, B32)
  VALUE(__ffsll(a), B32, B64) VALUE(__byte_perm(a, b, c), B32, B32, B32, B32)
}  // clang-format on

CASES cases(Run& run) {
  arithmetic(run);
  bits(run);
  video(run);
}
