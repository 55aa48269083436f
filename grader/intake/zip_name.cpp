#include "grader/intake/zip_name.hpp"

#include <algorithm>
#include <fstream>

namespace pmpp {

// An entry's header has a fixed part that ends in two 16-bit lengths, then the name and the extras.
std::optional<std::string> raw_zip_name(const fs::path& zip, std::uint64_t data_offset) {
  constexpr std::string_view signature = "PK\3\4";
  constexpr std::size_t fixed_bytes = 30;
  std::string before(std::min<std::uint64_t>(data_offset, fixed_bytes + 2 * UINT16_MAX), '\0');
  std::ifstream file(zip, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(data_offset - before.size()));
  if (!file.read(before.data(), std::ssize(before))) return std::nullopt;
  const auto length_at = [&](std::size_t at) -> std::size_t {
    return static_cast<std::uint8_t>(before[at]) | static_cast<std::uint8_t>(before[at + 1]) << 8;
  };
  for (std::size_t name = before.size(); name >= fixed_bytes; --name) {
    if (before.compare(name - fixed_bytes, signature.size(), signature) == 0 &&
        name + length_at(name - 4) + length_at(name - 2) == before.size()) {
      return before.substr(name, length_at(name - 4));
    }
  }
  return std::nullopt;
}

}  // namespace pmpp
