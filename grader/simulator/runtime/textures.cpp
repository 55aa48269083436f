// Arrays and texture objects.
#include <algorithm>

#include "grader/simulator/instructions/texture_object.hpp"
#include "grader/simulator/runtime/runtime.hpp"

namespace pmpp::simulator {
namespace {

unsigned channel_count(const api::Channels& channels) {
  return std::ranges::count(channels.bits, channels.bits[0]);
}

void check_memory(const api::Texels& texels) {
  const auto address = reinterpret_cast<std::uintptr_t>(texels.start);
  const std::size_t row_bytes = texels.width * api::texel_bytes(texels.channels);
  api::require(api::place_of(texels.start) != api::Place::pageable);
  // A GPU's allocations start at a multiple of the alignment; the simulator's need not.
  api::require((address - object_near(texels.start)->address) % device::texture_alignment == 0);
  if (texels.height == 0) return;
  api::require(texels.pitch % device::texture_pitch_alignment == 0 && texels.pitch >= row_bytes);
  api::require(texels.width <= device::texture_width && texels.height <= device::texture_height);
}

}  // namespace

size_t api::texel_bytes(const Channels& channels) {
  const int bits = channels.bits[0];
  const unsigned count = channel_count(channels);
  const auto format = static_cast<TextureObject::Format>(channels.kind);
  constexpr int no_format = 3;  // cudaChannelFormatKindNone
  if (channels.kind > no_format) refuse("with this channel format");
  require(
      channels.kind >= 0 && channels.kind != no_format && count != 3 &&
          (bits == 32 || bits == 16 || (bits == 8 && format != TextureObject::Format::floating)) &&
          std::all_of(channels.bits + count, channels.bits + 4, [](int rest) { return rest == 0; }),
      Status::invalid_channels);
  return count * bits / 8;
}

api::Handle api::create_array(const Channels& channels, size_t width, size_t height) {
  require(width != 0 && width <= device::texture_width && height <= device::texture_height);
  Texels array{nullptr, channels, width, height};
  array.start =
      allocate_rows({width * texel_bytes(channels), std::max<size_t>(height, 1)}, array.pitch);
  runtime().context.arrays[array.start] = array;
  return array.start;
}

const api::Texels& api::find_array(const void* array) {
  const auto found = runtime().context.arrays.find(array);
  require(found != runtime().context.arrays.end(), Status::invalid_handle);
  return found->second;
}

void api::free_array(Handle array) {
  free_device(array);
  runtime().context.arrays.erase(array);
}

api::Rows api::array_rows(const void* array, size_t x, size_t y, Extent extent) {
  const Texels& texels = find_array(array);
  const size_t width = texels.width * texel_bytes(texels.channels);
  const size_t height = std::max<size_t>(texels.height, 1);
  if (x > width || extent.width > width - x || y > height || extent.height > height - y) {
    fail(Status::invalid_value,
         {.kind = "out-of-bounds",
          .cause = "transfer-overrun",
          .message = std::string(host_thread().call) +
                     " failed and changed nothing: the rectangle does not fit in the array.",
          .advice = "A copy's width is in bytes, but cudaMallocArray's is in elements. Both count "
                    "rows for the height.",
          .related = life_of(*object_near(array))});
  }
  return {static_cast<char*>(texels.start) + y * texels.pitch + x, texels.pitch};
}

unsigned long long api::create_texture(const Texels& texels, const Sampling& sampling,
                                       bool linear) {
  check_memory(texels);
  TextureObject texture{.address = reinterpret_cast<std::uintptr_t>(texels.start),
                        .width = static_cast<std::uint32_t>(texels.width),
                        .height = static_cast<std::uint32_t>(std::max<size_t>(texels.height, 1)),
                        .pitch = texels.pitch,
                        .format = static_cast<TextureObject::Format>(texels.channels.kind),
                        .channels = channel_count(texels.channels),
                        .channel_bytes = static_cast<unsigned>(texels.channels.bits[0] / 8),
                        .border_color = std::to_array(sampling.border_color),
                        .linear_memory = linear,
                        .linear_filter = sampling.linear_filter,
                        .normalized_coordinates = sampling.normalized_coordinates,
                        .normalized_read = sampling.normalized_read};
  for (const int axis : {0, 1}) {
    texture.address_modes[axis] =
        static_cast<TextureObject::AddressMode>(sampling.address_modes[axis]);
  }
  const bool is_floating = texture.format == TextureObject::Format::floating;
  require(!texture.normalized_read || (!is_floating && texture.channel_bytes < 4),
          Status::invalid_normalization);
  require(!texture.linear_filter || is_floating || texture.normalized_read, Status::invalid_filter);
  return create_texture_object(texture);
}

void api::destroy_texture(unsigned long long texture) {
  destroy_texture_object(texture);  // CUDA accepts any handle
}

}  // namespace pmpp::simulator
