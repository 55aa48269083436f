#include "grader/toolchain/includes.hpp"

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// Also stops a header that reaches itself through a link, under ever longer names.
constexpr int deepest_nesting = 32;

std::string_view included_name(std::string_view line) {
  line = without_byte_order_mark(line);
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!line.starts_with(word)) return {};
    line.remove_prefix(word.size());
  }
  return trim(line).starts_with('"') ? between(line, "\"", "\"") : std::string_view();
}

void follow(const fs::path& file, const fs::path& source_folder, int depth, Includes& found) {
  const std::string text = read_file(file);
  for (const std::string_view line : split(text, '\n')) {
    const fs::path name = included_name(line);
    if (name.is_absolute()) found.absolute.push_back(name);
    if (name.empty() || name.is_absolute()) continue;
    for (const fs::path& folder : {file.parent_path(), source_folder}) {
      const fs::path header = (folder / name).lexically_normal();
      std::error_code unreadable;
      if (!fs::is_regular_file(header, unreadable)) continue;
      if (found.files.insert(header).second && depth < deepest_nesting)
        follow(header, source_folder, depth + 1, found);
      break;
    }
  }
}

}  // namespace

Includes find_includes(const fs::path& source) {
  const fs::path file = fs::absolute(source).lexically_normal();
  Includes found;
  follow(file, file.parent_path(), 0, found);
  return found;
}

}  // namespace pmpp
