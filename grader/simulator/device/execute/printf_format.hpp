#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pmpp::simulator {

/// Where a kernel's printf finds its arguments.
class PrintfArguments {
 public:
  virtual ~PrintfArguments() = default;
  /// The next argument, which has 4 or 8 bytes.
  virtual std::uint64_t next(unsigned size) = 0;
  virtual std::string string_at(std::uint64_t address, std::size_t longest) = 0;
};

/// Formats as a GPU's printf does. What it does not know, such as %zu and %n, is printed as it is.
std::string format_printf(std::string_view format, PrintfArguments& arguments);

}  // namespace pmpp::simulator
