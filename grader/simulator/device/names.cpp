#include "grader/simulator/device/names.hpp"

#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

/// Demangles, and drops the namespaces that nvcc wraps around what has internal linkage.
std::string readable(std::string_view symbol) {
  // With separate compilation, a static symbol is __nv_static_LENGTH_FILE_SYMBOL.
  if (constexpr std::string_view prefix = "__nv_static_"; symbol.starts_with(prefix)) {
    const std::size_t file = symbol.find('_', prefix.size()) + 1;
    const std::size_t start = file + leading_number(symbol.substr(prefix.size())) + 1;
    if (start < symbol.size()) symbol.remove_prefix(start);
  }
  std::string name(symbol);
  if (name.starts_with("_Z")) name = demangle(name.substr(0, name.find('$')));
  name = replace_all(name, "(anonymous namespace)::", "");
  for (std::size_t start = 0; (start = name.find("_INTERNAL_")) != std::string::npos;) {
    const std::size_t end = name.find("::", start);
    if (end == std::string::npos) break;
    name.erase(start, end + 2 - start);
  }
  return name;
}

/// The last `wanted` that is outside all brackets, or is the outermost opening one.
std::size_t find_last_outside(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    if (text[i] == ')' || text[i] == '>') ++depth;
    if (text[i] == '(' || text[i] == '<') --depth;
    if (depth == 0 && text[i] == wanted) return i;
  }
  return std::string_view::npos;
}

}  // namespace

std::string function_name(std::string_view symbol) {
  std::string name = readable(symbol);
  name = name.substr(0, find_last_outside(name, '('));
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string variable_name(std::string_view symbol) {
  const std::string name = readable(symbol);
  const std::size_t colon = find_last_outside(name, ':');
  return colon == std::string::npos ? name : name.substr(colon + 1);
}

}  // namespace pmpp::simulator
