#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "grader/simulator/ptx/syntax.hpp"

namespace pmpp::simulator {

/// The debug sections of a -G module, which PTX spells as lists of numbers, as an ELF file.
struct DebugImage {
  std::vector<char> bytes;
  /// PTX has no addresses yet, so each symbol is given its place in this list, plus one.
  std::vector<std::string_view> symbols;
};

/// Never fails: whatever is not data is skipped, and the DWARF reader rejects the result.
DebugImage assemble_debug_image(const ptx::Module& module);

}  // namespace pmpp::simulator
