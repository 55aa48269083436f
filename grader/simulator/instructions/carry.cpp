// Extended-precision arithmetic: add.cc, addc, sub.cc, subc, mad.cc and madc.
#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

enum class Operation : std::uint8_t { add, subtract, multiply_low, multiply_high };

struct Link {
  Operation operation;
  Type type;
  bool carries_in;
  bool carries_out;
};

// As in the hardware, a - b is a + ~b + 1, so after a subtraction the flag means "no borrow".
void add_with_carry(const Instruction& instruction, Lanes& lanes) {
  const auto link = instruction.options_as<Link>();
  const bool multiplies = link.operation >= Operation::multiply_low;
  const unsigned bits = bits_of(link.type);
  const auto a = read_extended(lanes, instruction.sources[0], link.type);
  const auto b = read_extended(lanes, instruction.sources[1], link.type);
  const auto addend = multiplies ? read_extended(lanes, instruction.sources[2], link.type) : b;
  LaneMask carry_in = link.operation == Operation::subtract ? all_lanes : 0;
  if (link.carries_in) carry_in = lanes.read_predicate(instruction.sources[multiplies ? 3 : 2]);

  PerLane<std::uint64_t> sums{};
  LaneMask carry_out = 0;
  for (const unsigned lane : EachLane{lanes.active}) {
    std::uint64_t left = a[lane];
    if (link.operation == Operation::multiply_low) left *= b[lane];
    if (link.operation == Operation::multiply_high) left = high_product(link.type, {left, b[lane]});
    const std::uint64_t right = link.operation == Operation::subtract ? ~b[lane] : addend[lane];
    const Uint128 sum =
        Uint128{extend(left, bits, false)} + extend(right, bits, false) + has_lane(carry_in, lane);
    sums[lane] = sum;
    if (sum >> bits != 0) carry_out |= lane_bit(lane);
  }
  write_truncated(lanes, instruction.destinations[0], link.type, sums);
  if (link.carries_out) lanes.write_predicate(instruction.destinations[1], carry_out);
}

}  // namespace

bool decode_carry(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  const bool carries_in = opcode == "addc" || opcode == "subc" || opcode == "madc";
  const bool may_start = opcode == "add" || opcode == "sub" || opcode == "mad";
  if (!carries_in && !(may_start && decoder.has("cc"))) return false;

  const Type type = take_integer_type(decoder, 4);
  Link link{opcode.starts_with("sub") ? Operation::subtract : Operation::add, type, carries_in,
            decoder.take("cc")};
  if (opcode.starts_with("mad")) {
    link.operation = take_required(decoder, {"lo", "hi"}) == 0 ? Operation::multiply_low
                                                               : Operation::multiply_high;
    list_operands(decoder, type, {type, type, type});
  } else {
    list_operands(decoder, type, {type, type});
  }
  if (link.carries_in) decoder.carry_source();
  if (link.carries_out) decoder.carry_destination();
  decoder.instruction.set_options(link);
  decoder.instruction.handler = add_with_carry;
  return true;
}

}  // namespace pmpp::simulator
