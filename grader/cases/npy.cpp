#include "grader/cases/npy.hpp"

#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::string_view magic{"\x93NUMPY\x01\x00", 8};
constexpr std::size_t prefix_bytes = magic.size() + 2;  // then the header's length

std::string shape_text(const Extents& extents) {
  std::vector<std::string> numbers;
  numbers.reserve(extents.size());
  for (const std::int64_t extent : extents) numbers.push_back(std::to_string(extent));
  return join(numbers, ", ") + (extents.size() == 1 ? "," : "");
}

}  // namespace

std::string encode_npy(Type type, const Extents& extents, const void* elements) {
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                   facts_of(type).npy_name, shape_text(extents));
  header.append(63 - (prefix_bytes + header.size()) % 64, ' ').push_back('\n');
  std::string file(magic);
  file.push_back(static_cast<char>(header.size() % 256));
  file.push_back(static_cast<char>(header.size() / 256));
  return file.append(header).append(static_cast<const char*>(elements),
                                    element_count(extents) * facts_of(type).bytes);
}

std::string decode_npy(std::string_view file, Type type, const Extents& extents) {
  if (file.size() < prefix_bytes || !file.starts_with(magic)) throw Error("it is no .npy file");
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(file[i]); };
  const std::string_view header = file.substr(prefix_bytes, byte(8) + 256 * byte(9));
  if (between(header, "'descr': '", "'") != facts_of(type).npy_name ||
      !contains(header, "'fortran_order': False") ||
      !contains(header, fmt::format("'shape': ({})", shape_text(extents)))) {
    throw Error(fmt::format("it is not a row-major array of {} with shape ({})",
                            facts_of(type).c_name, shape_text(extents)));
  }
  const std::string_view elements = file.substr(prefix_bytes + header.size());
  const std::size_t bytes = element_count(extents) * facts_of(type).bytes;
  if (elements.size() != bytes) {
    throw Error(fmt::format("it holds {} bytes of data instead of {}", elements.size(), bytes));
  }
  return std::string(elements);
}

}  // namespace pmpp
