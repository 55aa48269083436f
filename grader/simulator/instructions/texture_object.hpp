#pragma once

#include <array>
#include <cstdint>

namespace pmpp::simulator {

/// What a cudaTextureObject_t stands for: where the texels are and how `tex` reads them.
struct TextureObject {
  // The enumerators have the values of cudaChannelFormatKind and cudaTextureAddressMode.
  enum class Format { signed_integer, unsigned_integer, floating };
  enum class AddressMode { wrap, clamp, mirror, border };

  /// Device address of texel (0, 0). A cudaArray is plain rows in device memory too.
  std::uint64_t address = 0;
  std::uint32_t width = 0;   // in texels
  std::uint32_t height = 1;  // 1 for a one-dimensional texture
  std::uint64_t pitch = 0;   // bytes from one row to the next

  Format format = Format::floating;
  unsigned channels = 1;       // 1, 2 or 4
  unsigned channel_bytes = 4;  // 1, 2 or 4

  std::array<AddressMode, 2> address_modes{};  // as the program gave them
  std::array<float, 4> border_color{};
  bool linear_memory = false;           // cudaResourceTypeLinear
  bool linear_filter = false;           // cudaFilterModeLinear
  bool normalized_coordinates = false;  // normalizedCoords
  bool normalized_read = false;         // cudaReadModeNormalizedFloat
};

/// Returns a handle that is not 0 and is never used again. The table belongs to the process.
std::uint64_t create_texture_object(const TextureObject& texture);

/// Returns false if `handle` names no live texture.
bool destroy_texture_object(std::uint64_t handle);

/// Returns null if `handle` names no live texture.
const TextureObject* find_texture_object(std::uint64_t handle);

}  // namespace pmpp::simulator
