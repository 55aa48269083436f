#include "grader/profile/resources.hpp"

#include "grader/support/text.hpp"

namespace pmpp {

std::map<std::string, Resources> read_resources(std::string_view log) {
  constexpr std::string_view properties = "Function properties for ";
  std::map<std::string, Resources> kernels;
  std::string kernel;
  std::string_view described;  // may be a function that the kernel calls
  for (const std::string_view line : split(log, '\n')) {
    if (contains(line, "Compiling entry function")) {
      kernel = between(line, "'", "'");
    } else if (contains(line, properties)) {
      described = trim(line.substr(line.find(properties) + properties.size()));
    } else if (contains(line, "bytes stack frame") && described == kernel) {
      kernels[kernel].stack_bytes = leading_number(trim(line));
      kernels[kernel].spilled_bytes = leading_number(between(line, "frame, ", " bytes"));
    } else if (contains(line, ": Used ") && !kernel.empty()) {
      kernels[kernel].registers = leading_number(between(line, ": Used ", " "));
    }
  }
  return kernels;
}

}  // namespace pmpp
