// Integer arithmetic. Whatever can overflow is computed in unsigned types, which wrap as PTX does.
#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/lanewise.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

template <class T>
using Wrapping = std::make_unsigned_t<Stored<T>>;

template <class T>
T add(T a, T b) {
  return a + b;
}

template <class T>
T subtract(T a, T b) {
  return a - b;
}

template <class T>
T negate(T a) {
  return -static_cast<Wrapping<T>>(a);
}

template <class T>
T absolute(T a) {
  return a < 0 ? negate(a) : a;
}

template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return a < b ? b : a;
}

/// `Result` is T for .lo, and twice as wide for .wide.
template <class Result, class T>
Result multiply(T a, T b) {
  return static_cast<Wrapping<Result>>(a) * static_cast<Wrapping<Result>>(b);
}

template <class Result, class T>
Result multiply_add(T a, T b, Result c) {
  return multiply<Result>(a, b) + c;
}

template <class T>
T multiply_high(T a, T b) {
  return multiply<std::uint64_t>(a, b) >> 32;
}

// The manual leaves division by zero open. GPUs give all ones, for the remainder too.
template <class T>
T divide(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);  // which may overflow
  const T divisor = b == 0 || negates ? 1 : b;
  // Doubles divide 32-bit integers exactly, and unlike integers they do it in vectors.
  const T quotient = sizeof(T) <= 4
                         ? static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor))
                         : a / divisor;
  const T signed_quotient = negates ? negate(quotient) : quotient;
  return b == 0 ? static_cast<T>(-1) : signed_quotient;
}

template <class T>
T remainder(T a, T b) {
  const T rest = static_cast<Wrapping<T>>(a) - multiply<Wrapping<T>>(divide(a, b), b);
  return b == 0 ? static_cast<T>(-1) : rest;
}

std::uint64_t add_saturated(const Variant& variant, const Values& v) {
  const bool subtracts = variant.mode != 0;
  return saturate_integer(static_cast<std::int64_t>(subtracts ? v[0] - v[1] : v[0] + v[1]), 32,
                          true);
}

std::uint64_t absolute_difference_add(const Variant& variant, const Values& v) {
  const bool less = integer_value(v[0], variant.result) < integer_value(v[1], variant.result);
  return v[2] + (less ? v[1] - v[0] : v[0] - v[1]);
}

enum class Part : std::uint8_t { low, high, wide };

/// An instruction without a third source adds zero.
std::uint64_t accumulate(const Variant& variant, std::uint64_t product, const Values& v) {
  const std::uint64_t sum = product + v[2];
  return variant.saturate ? saturate_integer(static_cast<std::int64_t>(sum), 32, true) : sum;
}

std::uint64_t multiply_high_add(const Variant& variant, const Values& v) {
  return accumulate(variant, high_product(variant.result, v), v);
}

std::uint64_t multiply_24_add(const Variant& variant, const Values& v) {
  const bool with_sign = is_signed(variant.result);
  const std::uint64_t product = extend(v[0], 24, with_sign) * extend(v[1], 24, with_sign);
  const unsigned shift = static_cast<Part>(variant.mode) == Part::high ? 16 : 0;
  return accumulate(variant, extend(product >> shift, 32, with_sign), v);
}

template <class Result, class T>
Handler product_handler(bool adds) {
  return adds ? vectorised<multiply_add<Result, T>>() : vectorised<multiply<Result, T>>();
}

Handler wide_product_handler(Type type, bool adds) {
  if (type == Type::s16) return product_handler<std::uint32_t, std::int16_t>(adds);
  if (type == Type::u16) return product_handler<std::uint32_t, std::uint16_t>(adds);
  if (type == Type::s32) return product_handler<std::uint64_t, std::int32_t>(adds);
  return product_handler<std::uint64_t, std::uint32_t>(adds);
}

void decode_product(Decoder& decoder, bool adds, bool narrow_factors) {
  const auto part = static_cast<Part>(take_required(decoder, {"lo", "hi", "wide"}));
  const Type type = take_integer_type(decoder);
  const unsigned bytes = size_of(type);
  if (narrow_factors && (part == Part::wide || bytes != 4)) decoder.unsupported();
  if (part == Part::wide && bytes == 8) decoder.unsupported();

  if (narrow_factors || (part == Part::high && (adds || bytes != 4))) {
    const Variant variant{
        .saturate = adds && part == Part::high && type == Type::s32 && decoder.take("sat"),
        .mode = static_cast<std::uint8_t>(part)};
    const ScalarFunction function = narrow_factors ? multiply_24_add : multiply_high_add;
    return adds ? use_scalar(decoder, function, type, {type, type, type}, variant)
                : use_scalar(decoder, function, type, {type, type}, variant);
  }

  Type result = type;
  Handler& handler = decoder.instruction.handler;
  if (part == Part::low) {
    handler = by_width(type, [adds]<class T>(T) { return product_handler<T, T>(adds); });
  } else if (part == Part::high) {
    handler = is_signed(type) ? vectorised<multiply_high<std::int32_t>>()
                              : vectorised<multiply_high<std::uint32_t>>();
  } else {
    handler = wide_product_handler(type, adds);
    result = bytes == 2 ? Type::b32 : Type::b64;
  }
  return adds ? list_operands(decoder, result, {type, type, result})
              : list_operands(decoder, result, {type, type});
}

Handler binary_handler(std::string_view opcode, Type type) {
  if (opcode == "add" || opcode == "sub") {
    return by_width(type, [opcode]<class T>(T) {
      return opcode == "add" ? vectorised<add<T>>() : vectorised<subtract<T>>();
    });
  }
  return by_integer(type, [opcode]<class T>(T) -> Handler {
    if (opcode == "min") return vectorised<minimum<T>>();
    if (opcode == "max") return vectorised<maximum<T>>();
    if constexpr (sizeof(T) == 4) {
      return opcode == "div" ? vectorised<divide<T>>() : vectorised<remainder<T>>();
    } else {
      return opcode == "div" ? lanewise<divide<T>> : lanewise<remainder<T>>;
    }
  });
}

void decode_binary(Decoder& decoder, std::string_view opcode) {
  const Type type = take_integer_type(decoder);
  if ((opcode == "add" || opcode == "sub") && type == Type::s32 && decoder.take("sat")) {
    return use_scalar(decoder, add_saturated, type, {type, type}, {.mode = opcode == "sub"});
  }
  list_operands(decoder, type, {type, type});
  decoder.instruction.handler = binary_handler(opcode, type);
}

void decode_sign_change(Decoder& decoder, bool negates) {
  const Type type = take_type_among(decoder, {Type::s16, Type::s32, Type::s64});
  list_operands(decoder, type, {type});
  decoder.instruction.handler = by_width(type, [negates]<class T>(T) {
    using Signed = std::make_signed_t<T>;
    return negates ? vectorised<negate<Signed>>() : vectorised<absolute<Signed>>();
  });
}

}  // namespace

bool decode_integer(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "add" || opcode == "sub" || opcode == "min" || opcode == "max" || opcode == "div" ||
      opcode == "rem") {
    decode_binary(decoder, opcode);
  } else if (opcode == "mul" || opcode == "mad" || opcode == "mul24" || opcode == "mad24") {
    decode_product(decoder, opcode.starts_with("mad"), opcode.ends_with("24"));
  } else if (opcode == "neg" || opcode == "abs") {
    decode_sign_change(decoder, opcode == "neg");
  } else if (opcode == "sad") {
    const Type type = take_integer_type(decoder);
    use_scalar(decoder, absolute_difference_add, type, {type, type, type});
  } else {
    return false;
  }
  return true;
}

}  // namespace pmpp::simulator
