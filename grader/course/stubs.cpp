#include "grader/course/stubs.hpp"

#include <fmt/core.h>

#include "grader/support/hash.hpp"
#include "grader/support/text.hpp"
#include "grader/support/tokens.hpp"

namespace pmpp {
namespace {

std::string read_record(const Course& course) {
  const fs::path file = stub_record_file(course);
  return fs::exists(file) ? read_file(file) : "";
}

}  // namespace

std::string token_digest(std::string_view text) {
  text = without_byte_order_mark(text);
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = first_token(text);
    text.remove_prefix(token.size());
    if (!trim(token).empty() && !token.starts_with("//") && !token.starts_with("/*"))
      tokens.push_back(token);
  }
  return digest(tokens);
}

bool is_recorded(const Course& course, const Exercise& exercise) {
  return contains(read_record(course), exercise.id + ' ');
}

bool is_untouched_stub(const Course& course, const Exercise& exercise, const fs::path& file,
                       std::string_view text) {
  const std::string record = read_record(course);
  if (contains(record, exercise.id + ' ')) return contains(record, record_line(exercise, text));
  const fs::path stub = course.stub_file(exercise);
  return fs::exists(stub) && !fs::equivalent(stub, file) &&
         token_digest(read_file(stub)) == token_digest(text);
}

bool has_planted_bug(const Exercise& exercise) {
  return contains(exercise.id, "-fix-");
}

std::string record_line(const Exercise& exercise, std::string_view text) {
  return fmt::format("{} {}", exercise.id, token_digest(text));
}

std::string stub_record(const Course& course) {
  std::string record;
  for (const Exercise& exercise : course.exercises) {
    record += record_line(exercise, read_file(course.stub_file(exercise))) + '\n';
  }
  return record;
}

fs::path stub_record_file(const Course& course) {
  return course.root / "data/stubs.txt";
}

}  // namespace pmpp
