// setp, set, selp, slct and testp.
#include <cmath>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/lanewise.hpp"
#include "grader/simulator/instructions/relation.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

enum class Joining : std::uint8_t { conjunction, disjunction, difference, none };

struct Comparison {
  Type type;
  Type result;
  Relation relation;
  Joining joining;
  bool flush;
};

/// The common setp. Its options are the lanes to invert.
template <class T, Relation relation>
void compare(const Instruction& instruction, Lanes& lanes) {
  const auto* left = lanes.read<T>(instruction.sources[0]);
  const auto* right = lanes.read<T>(instruction.sources[1]);
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto a = static_cast<T>(left[lane]);
    const auto b = static_cast<T>(right[lane]);
    const bool holds = relation == equal ? a == b : relation == less ? a < b : a <= b;
    mask |= -static_cast<LaneMask>(holds) & lane_bits[lane];
  }
  lanes.write_predicate(instruction.destinations[0], mask ^ instruction.options_as<LaneMask>());
}

template <class T>
Handler float_comparer(Relation relation) {
  if (relation == equal) return fastest<compare<T, equal>>();
  return relation == less ? fastest<compare<T, less>>() : fastest<compare<T, less | equal>>();
}

Handler comparer(Type type, Relation relation) {
  if (type == Type::f32) return float_comparer<float>(relation);
  if (type == Type::f64) return float_comparer<double>(relation);
  if (relation == equal)
    return by_width(type, []<class T>(T) { return fastest<compare<T, equal>>(); });
  return by_integer(type, []<class T>(T) { return fastest<compare<T, less>>(); });
}

/// Reduces a comparison to ==, < or <= by inverting it and swapping its sources, if it can.
bool use_fast_comparison(Decoder& decoder, Type type, Relation relation) {
  if (is_float(type) && type != Type::f32 && type != Type::f64) return false;
  const bool inverts =
      is_float(type) ? (relation & unordered) != 0 : !std::has_single_bit(relation);
  if (inverts) relation = ~relation & (less | equal | greater);
  if ((relation & less) != 0 && (relation & greater) != 0) return false;
  const bool swaps = (relation & greater) != 0;
  if (swaps) relation ^= less | greater;
  decoder.destination(0, Type::pred);
  decoder.source(swaps ? 2 : 1, type);
  decoder.source(swaps ? 1 : 2, type);
  decoder.instruction.set_options(inverts ? all_lanes : 0);
  decoder.instruction.handler = comparer(type, relation);
  return true;
}

LaneMask join(const Instruction& instruction, const Lanes& lanes, Joining joining, LaneMask mask) {
  if (joining == Joining::none) return mask;
  const LaneMask other = lanes.read_predicate(instruction.sources[2]);
  if (joining == Joining::conjunction) return mask & other;
  return joining == Joining::disjunction ? mask | other : mask ^ other;
}

/// For a pair, the outcomes of the lower and the upper halves; otherwise the outcome and its
/// inverse.
std::array<LaneMask, 2> outcomes(const Instruction& instruction, const Lanes& lanes) {
  const auto [type, result, relation, joining, flush] = instruction.options_as<Comparison>();
  const auto a = read_extended(lanes, instruction.sources[0], type);
  const auto b = read_extended(lanes, instruction.sources[1], type);
  std::array<LaneMask, 2> masks{};
  for (unsigned half = 0; half < (is_pair(type) ? 2 : 1); ++half) {
    for (const unsigned lane : EachLane{lanes.active}) {
      const Relation found =
          is_float(type)
              ? relation_between(widen(a[lane] >> 16 * half, type, flush),
                                 widen(b[lane] >> 16 * half, type, flush))
              : relation_between(integer_value(a[lane], type), integer_value(b[lane], type));
      if ((found & relation) != 0) masks[half] |= lane_bit(lane);
    }
  }
  if (!is_pair(type)) masks[1] = ~masks[0];
  return {join(instruction, lanes, joining, masks[0]), join(instruction, lanes, joining, masks[1])};
}

void set_predicates(const Instruction& instruction, Lanes& lanes) {
  const std::array<LaneMask, 2> masks = outcomes(instruction, lanes);
  for (unsigned index = 0; index < instruction.destination_count; ++index) {
    lanes.write_predicate(instruction.destinations[index], masks[index]);
  }
}

void set_value(const Instruction& instruction, Lanes& lanes) {
  const auto comparison = instruction.options_as<Comparison>();
  const std::array<LaneMask, 2> masks = outcomes(instruction, lanes);
  const bool pair = is_pair(comparison.type);
  const std::uint64_t all_ones = pair ? 0xffff : 0xffffffff;
  const std::uint64_t truth = is_float(comparison.result) ? narrow(1, comparison.result) : all_ones;
  PerLane<std::uint64_t> values;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    values[lane] = (has_lane(masks[0], lane) ? truth : 0) |
                   (pair && has_lane(masks[1], lane) ? truth << 16 : 0);
  }
  write_truncated(lanes, instruction.destinations[0], comparison.result, values);
}

/// Any type of 2 to 8 bytes.
Type take_value_type(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (size_of(type) < 2 || size_of(type) > 8 || type == Type::tf32) decoder.unsupported();
  return type;
}

void decode_set(Decoder& decoder, bool to_predicates) {
  Comparison comparison{};
  comparison.relation = take_relation(decoder);
  comparison.joining = static_cast<Joining>(decoder.take_one_of({"and", "or", "xor"}).value_or(3));
  comparison.result = to_predicates ? Type::pred : take_value_type(decoder);
  const Type type = comparison.type = take_value_type(decoder);
  comparison.flush = is_float(type) && decoder.take("ftz");
  const bool joins = comparison.joining != Joining::none;
  const bool knows_nan =
      (comparison.relation & unordered) != 0 || comparison.relation == (less | equal | greater);
  if (decoder.operand_count() != (joins ? 4 : 3) || (knows_nan && !is_float(type)) ||
      size_of(comparison.result) == 8) {
    decoder.unsupported();
  }

  const ptx::Operand& target = decoder.operand(0);
  const bool two = to_predicates && target.kind == ptx::Operand::Kind::pair;
  if (target.elements.size() != (two ? 2 : 0)) decoder.unsupported();
  if (to_predicates && !two && !joins && !comparison.flush &&
      use_fast_comparison(decoder, type, comparison.relation)) {
    return;
  }
  decoder.destination(two ? target.elements[0] : target, comparison.result);
  if (two) decoder.destination(target.elements[1], Type::pred);
  decoder.source(1, type);
  decoder.source(2, type);
  if (joins) decoder.source(3, Type::pred);
  decoder.instruction.set_options(comparison);
  decoder.instruction.handler = to_predicates ? set_predicates : set_value;
}

template <class T>
[[gnu::flatten]] void select(const Instruction& instruction, Lanes& lanes) {
  const T* chosen = lanes.read<T>(instruction.sources[0]);
  const T* other = lanes.read<T>(instruction.sources[1]);
  const LaneMask mask = lanes.read_predicate(instruction.sources[2]);
  compute_lanes<T>(instruction, lanes, [=](unsigned lane) {
    const T a = chosen[lane];
    const T b = other[lane];
    return (mask & lane_bits[lane]) != 0 ? a : b;
  });
}

std::uint64_t select_by_sign(const Variant& variant, const Values& v) {
  const bool first = variant.sources[2] == Type::f32 ? widen(v[2], Type::f32, variant.flush) >= 0
                                                     : static_cast<std::int64_t>(v[2]) >= 0;
  return first ? v[0] : v[1];
}

std::uint64_t test_class(const Variant& variant, const Values& v) {
  const FloatFormat format = format_of(variant.sources[0]);
  const std::uint64_t size = v[0] & (format.sign() - 1);
  const bool finite = size < format.infinity();
  const bool nan = size > format.infinity();
  const bool subnormal = size != 0 && size < format.smallest_normal();
  // In the order of decode_comparison's list. PTX counts zero as normal.
  return std::array{
      finite, !finite && !nan, !nan, nan, finite && !subnormal, subnormal}[variant.mode];
}

}  // namespace

Relation take_relation(Decoder& decoder) {
  // The place in this list, plus one, is the set of outcomes.
  const auto place = decoder.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (place) return *place + 1;
  constexpr std::array<Relation, 4> without_sign{less, less | equal, greater, greater | equal};
  return without_sign[take_required(decoder, {"lo", "ls", "hi", "hs"})];
}

bool decode_comparison(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "setp" || opcode == "set") {
    decode_set(decoder, opcode == "setp");
  } else if (opcode == "selp") {
    const Type type = take_value_type(decoder);
    list_operands(decoder, type, {type, type, Type::pred});
    decoder.instruction.handler =
        size_of(type) == 8 ? fastest<select<std::uint64_t>>() : fastest<select<std::uint32_t>>();
  } else if (opcode == "slct") {
    const Type type = take_value_type(decoder);
    const Type sign = take_type_among(decoder, {Type::s32, Type::f32});
    use_scalar(decoder, select_by_sign, type, {type, type, sign}, {.flush = decoder.take("ftz")});
  } else if (opcode == "testp") {
    const auto mode = static_cast<std::uint8_t>(take_required(
        decoder, {"finite", "infinite", "number", "notanumber", "normal", "subnormal"}));
    const Type type = take_type_among(decoder, {Type::f32, Type::f64});
    use_scalar(decoder, test_class, Type::pred, {type}, {.mode = mode});
  } else {
    return false;
  }
  return true;
}

}  // namespace pmpp::simulator
