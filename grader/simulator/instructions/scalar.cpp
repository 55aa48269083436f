#include "grader/simulator/instructions/scalar.hpp"

#include <algorithm>

#include "grader/simulator/instructions/families.hpp"

namespace pmpp::simulator {
namespace {

void run_scalar(const Instruction& instruction, Lanes& lanes) {
  const auto variant = instruction.options_as<Variant>();
  const auto function = reinterpret_cast<ScalarFunction>(instruction.constant);
  std::array<PerLane<std::uint64_t>, 4> sources{};
  for (unsigned index = 0; index < instruction.source_count; ++index) {
    sources[index] = read_extended(lanes, instruction.sources[index], variant.sources[index]);
  }
  PerLane<std::uint64_t> results{};
  for (const unsigned lane : EachLane{lanes.active}) {
    results[lane] =
        function(variant, {sources[0][lane], sources[1][lane], sources[2][lane], sources[3][lane]});
  }
  write_truncated(lanes, instruction.destinations[0], variant.result, results);
}

}  // namespace

void use_scalar(Decoder& decoder, ScalarFunction function, Type result,
                std::initializer_list<Type> sources, Variant variant) {
  list_operands(decoder, result, sources);
  variant.result = result;
  std::copy(sources.begin(), sources.end(), variant.sources.begin());
  decoder.instruction.set_options(variant);
  decoder.instruction.constant = reinterpret_cast<std::uintptr_t>(function);
  decoder.instruction.handler = run_scalar;
}

PerLane<std::uint64_t> read_extended(const Lanes& lanes, const Operand& operand, Type type) {
  PerLane<std::uint64_t> values;
  const unsigned bits = bits_of(type);
  if (type == Type::pred) {
    const LaneMask mask = lanes.read_predicate(operand);
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = has_lane(mask, lane);
  } else if (bits == 64) {
    std::copy_n(lanes.read<std::uint64_t>(operand), warp_size, values.begin());
  } else {
    const std::uint32_t* words = lanes.read<std::uint32_t>(operand);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      values[lane] = extend(words[lane], bits, is_signed(type));
    }
  }
  return values;
}

void write_truncated(Lanes& lanes, const Operand& operand, Type type,
                     const PerLane<std::uint64_t>& values) {
  const unsigned bits = bits_of(type);
  if (type == Type::pred) {
    LaneMask mask = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) mask |= (values[lane] & 1) << lane;
    lanes.write_predicate(operand, mask);
  } else if (bits == 64) {
    lanes.write<std::uint64_t>(operand, values);
  } else {
    PerLane<std::uint32_t> words;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      words[lane] = extend(values[lane], bits, is_signed(type));
    }
    lanes.write<std::uint32_t>(operand, words);
  }
}

std::uint64_t saturate_integer(Int128 value, unsigned bits, bool with_sign) {
  const Int128 limit = Int128{1} << (with_sign ? bits - 1 : bits);
  return std::clamp<Int128>(value, with_sign ? -limit : 0, limit - 1);
}

std::uint64_t high_product(Type type, const Values& values) {
  const Uint128 product = static_cast<Uint128>(integer_value(values[0], type)) *
                          static_cast<Uint128>(integer_value(values[1], type));
  return extend(product >> bits_of(type), bits_of(type), is_signed(type));
}

}  // namespace pmpp::simulator
