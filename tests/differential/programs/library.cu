// libdevice and the half-precision headers. A function that rests on .approx instructions, or on a
// multiply and add that ptxas may fuse, may differ by a few ulps.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cases.cuh"

// clang-format off
#define BOTH1(name, single_ulps, double_ulps) \
  ABOUT(name##f(a), within(single_ulps), F32, F32) ABOUT(name(a), within(double_ulps), F64, F64)
#define BOTH2(name, single_ulps, double_ulps) \
  ABOUT(name##f(a, b), within(single_ulps), F32, F32, F32) ABOUT(name(a, b), within(double_ulps), F64, F64, F64)

CASES libdevice(Run& run) {
  BOTH1(exp, 2, 1) BOTH1(exp2, 2, 1) BOTH1(exp10, 2, 1) BOTH1(expm1, 1, 1)
  BOTH1(log, 1, 1) BOTH1(log2, 1, 1) BOTH1(log10, 2, 1) BOTH1(log1p, 1, 1)
  BOTH1(sin, 2, 2) BOTH1(cos, 2, 2) BOTH1(tan, 4, 2) BOTH1(sinpi, 1, 2) BOTH1(cospi, 1, 2)
  BOTH1(asin, 2, 2) BOTH1(acos, 2, 2) BOTH1(atan, 2, 2) BOTH2(atan2, 3, 2)
  BOTH1(sinh, 3, 2) BOTH1(cosh, 2, 1) BOTH1(tanh, 2, 1) BOTH1(asinh, 3, 3) BOTH1(atanh, 3, 2)
  BOTH1(sqrt, 0, 0) BOTH1(rsqrt, 2, 1) BOTH1(cbrt, 1, 1) BOTH2(hypot, 3, 2) BOTH2(pow, 4, 2)
  BOTH1(erf, 2, 2) BOTH1(erfc, 4, 5) BOTH1(erfinv, 2, 5) BOTH1(normcdf, 5, 5) BOTH1(tgamma, 5, 10)
  BOTH1(round, 0, 0) BOTH1(logb, 0, 0) BOTH2(fmod, 0, 0) BOTH2(remainder, 0, 0)
  BOTH2(fdim, 0, 0) BOTH2(nextafter, 0, 0)
  ABOUT(ldexpf(a, int(b) - 32), any_nan, F32, F32, Count) ABOUT(ldexp(a, int(b) - 32), any_nan, F64, F64, Count)
  VALUE(ilogbf(a), B32, F32) VALUE(llroundf(a), B64, F32) VALUE(llrint(a), B64, F64)
  VALUE(__saturatef(a), F32, F32) VALUE(__double2hiint(a), B32, F64)
  ABOUT(__frsqrt_rn(a), any_nan, F32, F32) ABOUT(__fdividef(a, b), within(2), F32, F32, F32)
  ABOUT(__expf(a), within(2), F32, F32) ABOUT(__logf(a), within(3, 3.59e-7), F32, F32)
}

#define H(x) __ushort_as_half(x)
#define B(x) __ushort_as_bfloat16(x)
#define H2(x) __halves2half2(H(x), H((x) >> 16))
#define B2(x) __halves2bfloat162(B(x), B((x) >> 16))
__device__ uint16_t raw(__half x) { return __half_as_ushort(x); }
__device__ uint16_t raw(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__device__ uint32_t raw(__half2 x) { return raw(x.x) | uint32_t(raw(x.y)) << 16; }
__device__ uint32_t raw(__nv_bfloat162 x) { return raw(x.x) | uint32_t(raw(x.y)) << 16; }

#define SIXTEEN_BITS(X, X2, T, T2) \
  VALUE(raw(X(a) + X(b)), T, T, T) VALUE(raw(X(a) - X(b)), T, T, T) VALUE(raw(X(a) * X(b)), T, T, T) \
  VALUE(raw(__hadd2_sat(X2(a), X2(b))), T2, T2, T2) VALUE(raw(__hmul2(X2(a), X2(b))), T2, T2, T2) \
  VALUE(raw(__hlt2(X2(a), X2(b))), T2, T2, T2) VALUE(__hgeu2_mask(X2(a), X2(b)), B32, T2, T2) \
  VALUE(raw(__lowhigh2highlow(X2(a))), T2, T2) VALUE(X(a) <= X(b), B32, T, T) \
  VALUE(raw(hfloor(X(a))), T, T) VALUE(int(X(a)), B32, T) VALUE(float(X(a)), F32, T) \
  ABOUT(raw(X(a) / X(b)), within(1), T, T, T) ABOUT(raw(hsqrt(X(a))), within(1), T, T) \
  ABOUT(raw(hrcp(X(a))), within(1), T, T) ABOUT(raw(hexp(X(a))), within(1), T, T) \
  ABOUT(raw(h2log(X2(a))), within(1), T2, T2) ABOUT(raw(hsin(X(a))), within(1), T, T)

CASES half_headers(Run& run) {
  SIXTEEN_BITS(H, H2, F16, F16x2) SIXTEEN_BITS(B, B2, BF16, BF16x2)
  VALUE(raw(__double2bfloat16(a)), BF16, F64) VALUE(raw(__int2bfloat16_rn(a)), BF16, B32)
  VALUE(raw(__float2bfloat16_ru(a)), BF16, F32) VALUE(raw(__floats2half2_rn(a, b)), F16x2, F32, F32)
}  // clang-format on

CASES cases(Run& run) {
  libdevice(run);
  half_headers(run);
}
