#include "grader/simulator/instructions/families.hpp"

#include <algorithm>

namespace pmpp::simulator {

bool decode_arithmetic(Decoder& decoder) {
  // The last three share opcodes such as add, so their order matters.
  return decode_bits(decoder) || decode_comparison(decoder) || decode_conversion(decoder) ||
         decode_video(decoder) || decode_matrix(decoder) || decode_texture(decoder) ||
         decode_floating(decoder) || decode_carry(decoder) || decode_integer(decoder);
}

void list_operands(Decoder& decoder, Type result, std::initializer_list<Type> sources) {
  if (decoder.operand_count() != sources.size() + 1) decoder.unsupported();
  for (std::size_t index = 0; index <= sources.size(); ++index) {
    if (!decoder.operand(index).elements.empty()) decoder.unsupported();
  }
  decoder.destination(0, result);
  std::size_t index = 0;
  for (const Type type : sources) decoder.source(++index, type);
}

Type take_type_among(Decoder& decoder, std::initializer_list<Type> allowed) {
  const Type type = decoder.take_type();
  if (std::find(allowed.begin(), allowed.end(), type) == allowed.end()) decoder.unsupported();
  return type;
}

Type take_integer_type(Decoder& decoder, unsigned least_bytes) {
  const Type type = decoder.take_type();
  if (is_float(type) || size_of(type) < least_bytes || size_of(type) > 8) decoder.unsupported();
  return type;
}

unsigned take_required(Decoder& decoder, std::initializer_list<std::string_view> choices) {
  const std::optional<unsigned> choice = decoder.take_one_of(choices);
  if (!choice) decoder.unsupported();
  return *choice;
}

}  // namespace pmpp::simulator
