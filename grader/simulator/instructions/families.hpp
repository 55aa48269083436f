#pragma once

#include <initializer_list>

#include "grader/simulator/device/decoder.hpp"

namespace pmpp::simulator {

// Each returns false, having taken nothing, for a statement of another family.
bool decode_bits(Decoder& decoder);
bool decode_carry(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_matrix(Decoder& decoder);
bool decode_texture(Decoder& decoder);
bool decode_video(Decoder& decoder);

/// Lists one destination and the sources after it, which must be all that the statement has.
void list_operands(Decoder& decoder, Type result, std::initializer_list<Type> sources);

/// Takes the leftmost type, which must be one of `allowed`.
Type take_type_among(Decoder& decoder, std::initializer_list<Type> allowed);

/// Takes the leftmost type, which must be an integer or bit type of `least_bytes` to 8 bytes.
Type take_integer_type(Decoder& decoder, unsigned least_bytes = 2);

/// Takes one of `choices`, which the statement must have, and gives its place among them.
unsigned take_required(Decoder& decoder, std::initializer_list<std::string_view> choices);

}  // namespace pmpp::simulator
