// Floating-point arithmetic. Plain single and double precision use the processor's own. Everything
// else is computed in double precision, so that rounding it to the format is the only rounding.
// The .approx instructions are computed accurately, which is within the manual's bounds.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/lanewise.hpp"
#include "grader/simulator/instructions/rounding.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

template <class T>
T add(T a, T b) {
  return with_gpu_nan(a + b, a, b);
}

template <class T>
T subtract(T a, T b) {
  return with_gpu_nan(a - b, a, b);
}

template <class T>
T multiply(T a, T b) {
  return with_gpu_nan(a * b, a, b);
}

template <class T>
T multiply_add(T a, T b, T c) {
  return with_gpu_nan(std::fma(a, b, c), a, c, b);
}

template <class T>
T divide(T a, T b) {
  return with_gpu_nan(a / b, b, a);
}

template <class T>
T reciprocal(T a) {
  return with_gpu_nan(1 / a, a);
}

template <class T>
T square_root(T a) {
  return with_gpu_nan(std::sqrt(a), a);
}

template <class T>
T negate(T a) {
  return with_gpu_nan(-a, a);
}

template <class T>
T absolute(T a) {
  return with_gpu_nan(std::abs(a), a);
}

/// A number beats a NaN, and -0 is less than +0.
template <class T, bool largest>
T extreme(T a, T b) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto bits_a = std::bit_cast<Bits>(a);
  const auto bits_b = std::bit_cast<Bits>(b);
  const auto tie = std::bit_cast<T>(largest ? bits_a & bits_b : bits_a | bits_b);
  const T ordered = (largest ? a > b : a < b) ? a : b;
  const T number = std::isnan(b) ? a : ordered;
  return with_gpu_nan(a == b ? tie : number, a, b);
}

/// Rounds to odd, which keeps what a later rounding to a narrower format needs to know.
double sum_for_narrowing(double a, double b, Rounding rounding) {
  const double sum = a + b;
  if (sum == 0 && rounding == Rounding::down) return -(-a - b);
  if (!std::isfinite(sum)) return sum;
  const double from_b = sum - a;
  const double error = (a - (sum - from_b)) + (b - from_b);
  if (error == 0) return sum;
  const bool rounded_outward = std::signbit(error) != std::signbit(sum);
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(sum) - rounded_outward) | 1);
}

/// The GPU first turns radians into revolutions, in single precision, and so loses large angles.
double reduce_angle(double radians) {
  constexpr double turn = 2 * std::numbers::pi;
  const double turns =
      std::abs(radians) < turn ? radians / turn : static_cast<float>(radians / turn);
  return std::fmod(turns, 1.0) * turn;
}

/// div.approx multiplies by a reciprocal, which it flushes if it is subnormal.
double divide_fast(double a, double b) {
  return std::abs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b;
}

struct Arguments {
  double a;
  double b;
  double c;
  Rounding rounding;
};

enum class Accuracy : std::uint8_t { exact, rounded, always_rounded, approximate };

struct Operation {
  std::string_view opcode;
  std::string_view modifier;  // that it needs, if any
  unsigned sources;
  unsigned flops;
  Accuracy accuracy;
  double (*in_double)(const Arguments&);
  Handler (*native_single)() = nullptr;
  Handler (*native_double)() = nullptr;
};

using In = const Arguments&;
using enum Accuracy;

// The first row that fits is used.
// clang-format off
constexpr Operation operations[] = {
    {"add", "", 2, 1, rounded, [](In x) { return sum_for_narrowing(x.a, x.b, x.rounding); },
     vectorised<add<float>>, vectorised<add<double>>},
    {"sub", "", 2, 1, rounded, [](In x) { return sum_for_narrowing(x.a, -x.b, x.rounding); },
     vectorised<subtract<float>>, vectorised<subtract<double>>},
    {"mul", "", 2, 1, rounded, [](In x) { return x.a * x.b; },
     vectorised<multiply<float>>, vectorised<multiply<double>>},
    {"fma", "", 3, 2, always_rounded, [](In x) { return sum_for_narrowing(x.a * x.b, x.c, x.rounding); },
     vectorised<multiply_add<float>>, vectorised<multiply_add<double>>},
    {"div", "approx", 2, 1, approximate, [](In x) { return divide_fast(x.a, x.b); }},
    {"div", "full", 2, 1, approximate, [](In x) { return x.a / x.b; }},
    {"div", "", 2, 1, always_rounded, [](In x) { return x.a / x.b; },
     vectorised<divide<float>>, vectorised<divide<double>>},
    {"rcp", "approx", 1, 1, approximate, [](In x) { return 1 / x.a; }},
    {"rcp", "", 1, 1, always_rounded, [](In x) { return 1 / x.a; },
     vectorised<reciprocal<float>>, vectorised<reciprocal<double>>},
    {"sqrt", "approx", 1, 1, approximate, [](In x) { return std::sqrt(x.a); }},
    {"sqrt", "", 1, 1, always_rounded, [](In x) { return std::sqrt(x.a); },
     vectorised<square_root<float>>, vectorised<square_root<double>>},
    {"neg", "", 1, 0, exact, [](In x) { return -x.a; },
     vectorised<negate<float>>, vectorised<negate<double>>},
    {"abs", "", 1, 0, exact, [](In x) { return std::abs(x.a); },
     vectorised<absolute<float>>, vectorised<absolute<double>>},
    {"min", "NaN", 2, 0, exact, [](In x) { return std::isunordered(x.a, x.b) ? x.a + x.b : extreme<double, false>(x.a, x.b); }},
    {"max", "NaN", 2, 0, exact, [](In x) { return std::isunordered(x.a, x.b) ? x.a + x.b : extreme<double, true>(x.a, x.b); }},
    {"min", "", 2, 0, exact, [](In x) { return extreme<double, false>(x.a, x.b); },
     vectorised<extreme<float, false>>, vectorised<extreme<double, false>>},
    {"max", "", 2, 0, exact, [](In x) { return extreme<double, true>(x.a, x.b); },
     vectorised<extreme<float, true>>, vectorised<extreme<double, true>>},
    {"rsqrt", "approx", 1, 1, approximate, [](In x) { return with_gpu_nan(1 / std::sqrt(x.a), x.a); }},
    {"sin", "approx", 1, 1, approximate, [](In x) { return std::sin(reduce_angle(x.a)); }},
    {"cos", "approx", 1, 1, approximate, [](In x) { return std::cos(reduce_angle(x.a)); }},
    {"lg2", "approx", 1, 1, approximate, [](In x) { return std::log2(x.a); }},
    {"ex2", "approx", 1, 1, approximate, [](In x) { return std::exp2(x.a); }},
    {"tanh", "approx", 1, 1, approximate, [](In x) { return std::tanh(x.a); }},
};
// clang-format on

/// Variant::mode is the row in `operations`.
std::uint64_t operate(const Variant& variant, const Values& v) {
  const Operation& operation = operations[variant.mode];
  const auto source = [&](unsigned index) {
    return index < operation.sources ? widen(v[index], variant.result, variant.flush) : 0;
  };
  double result = operation.in_double({source(0), source(1), source(2), variant.rounding});
  if (variant.saturate) result = clamp_to_unit(result);
  if (variant.relu) result = rectify(result);
  return narrow(result, variant.result, variant.rounding, variant.flush);
}

std::uint64_t operate_on_pair(const Variant& variant, const Values& v) {
  return operate(variant, {v[0] >> 16, v[1] >> 16, v[2] >> 16}) << 16 | operate(variant, v);
}

/// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only a double's upper word.
std::uint64_t operate_on_upper_word(const Variant& variant, const Values& v) {
  constexpr std::uint64_t upper_word = 0xffffffff00000000;
  const auto flush = [](double x) { return std::isnormal(x) || !std::isfinite(x) ? x : x * 0; };
  const double a = flush(std::bit_cast<double>(v[0] & upper_word));
  const double result = flush(operations[variant.mode].in_double({a, 0, 0, Rounding::nearest}));
  return std::isnan(result) ? 0x7fffffff00000000
                            : std::bit_cast<std::uint64_t>(result) & upper_word;
}

std::uint64_t copy_sign(const Variant& variant, const Values& v) {
  const std::uint64_t sign = format_of(variant.result).sign();
  return (v[0] & sign) | (v[1] & ~sign);
}

/// Null if the instruction is not this family's.
const Operation* take_operation(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode() == "mad" ? "fma" : decoder.opcode();
  for (const Operation& operation : operations) {
    if (operation.opcode == opcode &&
        (operation.modifier.empty() || decoder.take(operation.modifier))) {
      return &operation;
    }
  }
  return nullptr;
}

Variant take_variant(Decoder& decoder, const Operation& operation, Type type) {
  Variant variant{.mode = static_cast<std::uint8_t>(&operation - operations)};
  if (operation.accuracy == rounded || operation.accuracy == always_rounded) {
    const std::optional<Rounding> rounding = take_rounding(decoder);
    if (!rounding && operation.accuracy == always_rounded) decoder.unsupported();
    variant.rounding = rounding.value_or(Rounding::nearest);
    variant.saturate = type != Type::f64 && decoder.take("sat");
    variant.relu = type != Type::f64 && decoder.take("relu");
  }
  variant.flush = (type != Type::f64 || operation.accuracy == approximate) && decoder.take("ftz");
  return variant;
}

void count_flops(Instruction& instruction, const Operation& operation, Type type) {
  instruction.flops = operation.flops * (is_pair(type) ? 2 : 1);
  if (instruction.flops == 0) return;
  instruction.precision = Precision::half;
  if (type == Type::f32) instruction.precision = Precision::single;
  if (type == Type::f64) instruction.precision = Precision::double_;
}

}  // namespace

bool decode_floating(Decoder& decoder) {
  if (decoder.opcode() == "copysign") {
    const Type type = take_type_among(decoder, {Type::f32, Type::f64});
    use_scalar(decoder, copy_sign, type, {type, type});
    return true;
  }
  constexpr std::array types{"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"};
  if (std::ranges::none_of(types, [&](const char* name) { return decoder.has(name); }))
    return false;
  const Operation* operation = take_operation(decoder);
  if (operation == nullptr) return false;

  const Type type = decoder.take_type();
  const Variant variant = take_variant(decoder, *operation, type);
  ScalarFunction function = is_pair(type) ? operate_on_pair : operate;
  if (type == Type::f64 && variant.flush) function = operate_on_upper_word;
  if (operation->sources == 1) use_scalar(decoder, function, type, {type}, variant);
  if (operation->sources == 2) use_scalar(decoder, function, type, {type, type}, variant);
  if (operation->sources == 3) use_scalar(decoder, function, type, {type, type, type}, variant);
  count_flops(decoder.instruction, *operation, type);

  const bool plain = !variant.flush && !variant.saturate && !variant.relu;
  if (plain && operation->native_single != nullptr && (type == Type::f32 || type == Type::f64)) {
    const auto native = type == Type::f32 ? operation->native_single : operation->native_double;
    use_rounded(decoder.instruction, native(), variant.rounding);
  }
  return true;
}

}  // namespace pmpp::simulator
