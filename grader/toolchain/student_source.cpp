#include "grader/toolchain/student_source.hpp"

#include <fmt/core.h>

#include <cctype>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

std::string line_of(std::string_view text, int line) {
  text = without_byte_order_mark(text);
  const std::vector<std::string_view> lines = split(text, '\n');
  if (line < 1 || static_cast<std::size_t>(line) > lines.size()) return {};
  return std::string(trim(lines[line - 1]));
}

// In GBK, Big5 and Shift JIS a character's second byte can be a backslash's, which at the end of a
// comment would swallow the next line.
void end_comments_safely(std::string& text) {
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (!line.ends_with('\\') || !contains(line, "//")) continue;
    const bool follows_ascii = (line[line.size() - 2] & 0x80) == 0;
    if (!follows_ascii && !is_utf8(line)) text[&line.back() - text.data()] = '?';
  }
}

}  // namespace

StudentSource::StudentSource(const fs::path& path, int slot)
    : path_(fs::absolute(path)), slot_(slot) {
  try {
    text_ = read_file(path, size_limit);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  end_comments_safely(text_);
}

std::string StudentSource::name_in_build() const {
  std::string name = path_.filename();
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && !contains("-.", {&letter, 1})) {
      letter = '_';
    }
  }
  return fmt::format("student{}/{}", slot_, name);
}

std::string StudentSource::headers_link() const {
  return fmt::format("headers{}", slot_);
}

std::vector<std::string> StudentSource::add_to(Recipe& recipe) const {
  recipe.is_students = true;
  recipe.files[name_in_build()] = text_;
  recipe.links[headers_link()] = path_.parent_path();
  return {"-Xcompiler=-iquote" + headers_link()};
}

bool StudentSource::locate(SourceLine& where, const fs::path& built_in) const {
  std::string_view name = where.file;
  if (name.starts_with(built_in.string() + '/')) name.remove_prefix(built_in.string().size() + 1);
  if (name.starts_with("./")) name.remove_prefix(2);

  if (name == name_in_build()) {
    where.text = line_of(text_, where.line);
    where.file = display_path(path_);
    return true;
  }
  if (!name.starts_with(headers_link() + '/')) return false;
  const fs::path header = path_.parent_path() / name.substr(headers_link().size() + 1);
  // A #line can name any file, and its text would end up in a student's feedback.
  const bool is_beside = !contains(name, "..") && !contains(name, "//");
  if (is_beside && fs::is_regular_file(header)) where.text = line_of(read_file(header), where.line);
  where.file = display_path(header);
  return true;
}

void StudentSource::locate(Finding& finding, const fs::path& built_in) const {
  locate(finding.where, built_in);
  for (RelatedLine& related : finding.related) locate(related.where, built_in);
}

}  // namespace pmpp
