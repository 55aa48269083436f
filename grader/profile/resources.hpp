#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace pmpp {

/// What ptxas gave each thread of a kernel.
struct Resources {
  std::uint64_t registers = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t spilled_bytes = 0;
};

/// By kernel symbol, from the log of a build with `-Xptxas=-v`.
std::map<std::string, Resources> read_resources(std::string_view log);

}  // namespace pmpp
