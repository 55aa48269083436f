#include "grader/toolchain/make_rules.hpp"

#include "grader/support/text.hpp"

namespace pmpp {

// Both nvcc and gcc put a backslash before a space.
std::vector<std::string> headers_in(const std::string& rule) {
  std::vector<std::string> headers;
  for (std::string_view line : split(std::string_view(rule).substr(rule.find(':') + 1), '\n')) {
    if (line.ends_with('\\')) line.remove_suffix(1);
    if (!trim(line).empty()) headers.push_back(replace_all(trim(line), "\\ ", " "));
  }
  return headers;
}

// gcc puts several headers on a line, and escapes # and $.
std::optional<std::string> rules_from_gcc(const fs::path& folder, const std::string& file) {
  std::string text = read_file(folder / file);
  text = replace_all(text.substr(text.find(':') + 1), "\\\n", "");
  text = replace_all(replace_all(text, " ", "\n"), "\\\n", " ");
  text = replace_all(replace_all(text, "\\#", "#"), "$$", "$");
  std::string rule = ":\n";
  for (const std::string_view header : split(text, '\n')) {
    if (header.empty()) continue;
    if (!fs::exists(folder / header)) return std::nullopt;
    rule += replace_all(header, " ", "\\ ") + '\n';
  }
  return rule;
}

}  // namespace pmpp
