// tex, for one- and two-dimensional texture objects. The widths of the fixed-point numbers and the
// roundings are the hardware's: the differential tests hold them to a GPU's results.
#include <algorithm>
#include <cmath>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/scalar.hpp"
#include "grader/simulator/instructions/texture_object.hpp"

namespace pmpp::simulator {
namespace {

using AddressMode = TextureObject::AddressMode;
using Format = TextureObject::Format;

constexpr int whole = 256;  // weights have 8 fractional bits
constexpr std::int64_t outside = -1;

struct Fetch {
  bool by_index;  // tex1Dfetch
};

/// The two neighbours along one axis, and the weight of the second.
struct Span {
  std::array<std::int64_t, 2> texels;
  int weight;
};

std::int64_t apply_mode(AddressMode mode, std::int64_t index, std::int64_t size) {
  if (mode == AddressMode::clamp) return std::clamp<std::int64_t>(index, 0, size - 1);
  if (mode == AddressMode::border) return index >= 0 && index < size ? index : outside;
  const std::int64_t period = mode == AddressMode::wrap ? size : 2 * size;
  const std::int64_t place = (index % period + period) % period;
  return place < size ? place : period - 1 - place;
}

Span locate(const TextureObject& texture, unsigned axis, std::uint32_t coordinate_bits) {
  const std::uint32_t size = axis == 0 ? texture.width : texture.height;
  AddressMode mode = texture.address_modes[axis];
  if (!texture.normalized_coordinates && mode != AddressMode::border) mode = AddressMode::clamp;
  double x = widen(coordinate_bits, Type::f32, true);
  x = std::isnan(x) ? 0 : std::clamp(x, -0x1p24, 0x1p24);
  if (texture.normalized_coordinates) {
    const double steps = size <= 1 << 13 ? 0x1p21 : size <= 1 << 16 ? 0x1p22 : 0x1p23;
    x = std::floor(x * steps) / steps * size;
  }

  const auto fixed = static_cast<std::int64_t>(
      texture.linear_filter ? std::floor(x * whole + 0.5) - 0.5 * whole : std::floor(x) * whole);
  const std::int64_t index = fixed >> 8;
  const bool held = mode == AddressMode::clamp && (index < 0 || index + 1 >= size);
  return {{apply_mode(mode, index, size), apply_mode(mode, index + 1, size)},
          held ? 0 : static_cast<int>(fixed & (whole - 1))};
}

/// One of the four texels that a filter mixes. Without filtering the first has all the weight.
struct Tap {
  int weight = 0;
  bool is_used = false;                  // its weight may still have been rounded to zero
  std::optional<std::uint64_t> address;  // none in the border
  std::array<std::uint32_t, 4> channels{};
};
using Taps = std::array<Tap, 4>;

Taps find_taps(const TextureObject& texture, const Span& x, const Span& y) {
  const int corner = (x.weight * y.weight + whole / 2) / whole;
  Taps taps{
      {{whole - x.weight - y.weight + corner}, {x.weight - corner}, {y.weight - corner}, {corner}}};
  for (unsigned index = 0; index < taps.size(); ++index) {
    const std::int64_t column = x.texels[index % 2];
    const std::int64_t row = y.texels[index / 2];
    taps[index].is_used = (index % 2 == 0 || x.weight != 0) && (index < 2 || y.weight != 0);
    if (!taps[index].is_used || column == outside || row == outside) continue;
    taps[index].address =
        texture.address + row * texture.pitch + column * texture.channels * texture.channel_bytes;
  }
  return taps;
}

Type float_type(const TextureObject& texture) {
  return texture.channel_bytes == 2 ? Type::f16 : Type::f32;
}

bool has_sign(const TextureObject& texture) {
  return texture.format == Format::signed_integer;
}

/// The integer that a normalised read turns into 1.
int full_scale(const TextureObject& texture, unsigned bytes) {
  return (1 << (8 * bytes - has_sign(texture))) - 1;
}

/// The border colour as a texel would hold it.
std::uint32_t border_channel(const TextureObject& texture, unsigned channel) {
  const float color = texture.border_color[channel];
  if (texture.linear_memory) return 0;
  if (texture.format == Format::floating)
    return narrow(color, float_type(texture), Rounding::toward_zero);
  if (!texture.normalized_read) return std::bit_cast<std::uint32_t>(color);
  const float size = clamp_to_unit(has_sign(texture) ? std::abs(color) : color);
  const auto scale = static_cast<float>(full_scale(texture, texture.channel_bytes));
  return std::lrint(std::copysign(size, color) * scale);
}

void load_tap(const Instruction& instruction, Lanes& lanes, const TextureObject& texture,
              PerLane<Taps>& taps, unsigned index) {
  const LaneMask everyone = lanes.active;
  PerLane<std::uint64_t> addresses{};
  for (const unsigned lane : EachLane{everyone}) {
    addresses[lane] = taps[lane][index].address.value_or(0);
    if (!taps[lane][index].address) lanes.active &= ~lane_bit(lane);
  }
  const unsigned bytes = texture.channel_bytes;
  std::array<std::byte, warp_size * 16> texels;
  if (lanes.active != 0) {
    load_lanes(instruction, lanes, Space::global, addresses, texture.channels * bytes,
               texels.data());
  }
  lanes.active = everyone;

  for (const unsigned lane : EachLane{everyone}) {
    Tap& tap = taps[lane][index];
    for (unsigned channel = 0; channel < texture.channels && tap.is_used; ++channel) {
      std::uint32_t bits = tap.address ? 0 : border_channel(texture, channel);
      if (tap.address)
        std::memcpy(&bits, &texels[(lane * texture.channels + channel) * bytes], bytes);
      tap.channels[channel] = extend(bits, 8 * bytes, has_sign(texture));
    }
  }
}

/// The texels are aligned to the largest, keeping four bits below its last. Ties round outward.
std::uint32_t filter_floats(const Taps& taps, unsigned channel, Type type) {
  const FloatFormat format = format_of(type);
  std::array<double, 4> values{};
  int exponent = 1 - format.bias();
  for (unsigned index = 0; index < taps.size(); ++index) {
    values[index] = widen(taps[index].channels[channel], type, type == Type::f32);
    if (taps[index].weight != 0 && std::isnormal(values[index]))
      exponent = std::max(exponent, std::ilogb(values[index]));
  }
  const double unit = std::ldexp(1.0, exponent - format.fraction_bits - 4);
  double sum = -0.0;
  for (unsigned index = 0; index < taps.size(); ++index) {
    if (!std::isfinite(values[index])) {
      sum += values[index];
    } else if (taps[index].weight != 0) {
      sum += std::trunc(values[index] / unit) * taps[index].weight;
    }
  }
  const double past_tie = sum * unit / whole * (1 + 0x1p-50);
  return narrow(past_tie, type, Rounding::nearest, type == Type::f32);
}

/// Filtering widens normalised integers to 16 bits.
double normalize(const TextureObject& texture, const Taps& taps, unsigned channel) {
  double sum = 0;
  for (const Tap& tap : taps) sum += static_cast<std::int32_t>(tap.channels[channel]) * tap.weight;
  const double scale = full_scale(texture, texture.channel_bytes);
  const double wide_scale = full_scale(texture, 2);
  const double value = texture.linear_filter
                           ? std::floor(sum * wide_scale / scale / whole + 0.5) / wide_scale
                           : sum / whole / scale;
  return std::max(value, -1.0);
}

std::uint32_t result_channel(const TextureObject& texture, const Taps& taps, unsigned channel) {
  const std::uint32_t nearest = taps[0].channels[channel];
  if (texture.format != Format::floating) {
    return texture.normalized_read ? narrow(normalize(texture, taps, channel), Type::f32) : nearest;
  }
  const Type type = float_type(texture);
  const std::uint32_t bits = texture.linear_filter ? filter_floats(taps, channel, type) : nearest;
  if (type == Type::f32) return bits;
  const double value = widen(bits, type);
  // A NaN keeps its sign and payload.
  return std::isnan(value) ? (bits & 0x8000) << 16 | 0x7f800000 | bits << 13
                           : narrow(value, Type::f32);
}

/// For active lanes that all name `texture`.
void fetch_from(const Instruction& instruction, Lanes& lanes, const TextureObject& texture) {
  const auto fetch = instruction.options_as<Fetch>();
  if (fetch.by_index != texture.linear_memory) {
    stop_unsupported(instruction, lanes,
                     fetch.by_index ? "tex1Dfetch from a texture that is not linear memory"
                                    : "tex1D or tex2D from linear memory, which needs tex1Dfetch");
  }
  const std::uint32_t* xs = lanes.read<std::uint32_t>(instruction.sources[1]);
  const std::uint32_t* ys = lanes.read<std::uint32_t>(instruction.sources[2]);
  PerLane<Taps> taps;
  for (const unsigned lane : EachLane{lanes.active}) {
    taps[lane] =
        fetch.by_index
            ? find_taps(texture, {{apply_mode(AddressMode::border, xs[lane], texture.width)}}, {})
            : find_taps(texture, locate(texture, 0, xs[lane]), locate(texture, 1, ys[lane]));
  }
  for (unsigned index = 0; index < (texture.linear_filter ? 4 : 1); ++index) {
    load_tap(instruction, lanes, texture, taps, index);
  }
  for (unsigned channel = 0; channel < 4; ++channel) {
    PerLane<std::uint32_t> results{};
    for (const unsigned lane : EachLane{channel < texture.channels ? lanes.active : 0}) {
      results[lane] = result_channel(texture, taps[lane], channel);
    }
    lanes.write<std::uint32_t>(instruction.destinations[channel], results);
  }
}

void fetch_texels(const Instruction& instruction, Lanes& lanes) {
  const LaneMask everyone = lanes.active;
  const auto handles = read_extended(lanes, instruction.sources[0], Type::u64);
  for (LaneMask left = everyone; left != 0; left &= ~lanes.active) {
    const std::uint64_t handle = handles[first_lane(left)];
    lanes.active = 0;
    for (const unsigned lane : EachLane{left}) {
      if (handles[lane] == handle) lanes.active |= lane_bit(lane);
    }
    const TextureObject* texture = find_texture_object(handle);
    if (texture == nullptr) {
      stop_crashed(instruction, lanes,
                   "The kernel read a texture object that was never created, or was destroyed.");
    }
    fetch_from(instruction, lanes, *texture);
  }
  lanes.active = everyone;
}

}  // namespace

bool decode_texture(Decoder& decoder) {
  if (decoder.opcode() != "tex") return false;
  const bool two_dimensions = take_required(decoder, {"1d", "2d"}) == 1;
  take_required(decoder, {"v4"});
  const Type result = take_type_among(decoder, {Type::u32, Type::s32, Type::f32});
  const Type coordinate = take_type_among(decoder, {Type::s32, Type::f32});
  const ptx::Operand& results = decoder.operand(0);
  const std::vector<ptx::Operand>& inputs = decoder.operand(1).elements;
  if (decoder.operand_count() != 2 || results.elements.size() != 4 || inputs.size() != 2 ||
      inputs[1].elements.size() != (two_dimensions ? 2 : 1) ||
      (two_dimensions && coordinate == Type::s32)) {
    decoder.unsupported();
  }
  decoder.destination(results, result);
  decoder.source(inputs[0], Type::u64);
  decoder.source(inputs[1], coordinate);
  // One dimension is two with y = 0, even where that mixes in the border.
  if (!two_dimensions) decoder.literal_source(0, coordinate);
  decoder.instruction.set_options(Fetch{coordinate == Type::s32});
  decoder.instruction.handler = fetch_texels;
  return true;
}

}  // namespace pmpp::simulator
