#include "grader/course/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// "exercises/ch10/" gives "ch10", and "exercises/ch10/ch10-reduction.cu" the id.
std::string last_name_of(const std::string& name) {
  if (name.find_first_of("./") == std::string::npos) return lower_case(name);
  fs::path path = fs::absolute(name).lexically_normal();
  if (!path.has_filename() || path.filename() == "README.md") path = path.parent_path();
  return lower_case(path.stem().string());
}

}  // namespace

const Chapter* find_chapter(const Course& course, const std::string& name) {
  const std::string wanted = last_name_of(name);
  const auto found = std::ranges::find_if(course.chapters, [&](const Chapter& chapter) {
    return wanted == chapter_name(chapter.number) || wanted == fmt::format("ch{}", chapter.number);
  });
  return found == course.chapters.end() ? nullptr : &*found;
}

std::vector<const Exercise*> exercises_named(const Course& course, const std::string& name) {
  const auto those = [&](const auto& fits) {
    std::vector<const Exercise*> found = course.all();
    std::erase_if(found, [&](const Exercise* exercise) { return !fits(*exercise); });
    return found;
  };
  if (const Chapter* chapter = find_chapter(course, name)) {
    auto found = those([&](const Exercise& other) { return other.chapter == chapter->number; });
    if (!found.empty()) return found;
    throw UsageError(chapter_name(chapter->number) + " has no exercises.",
                     fmt::format("`pmpp show {}` shows its page.", chapter_name(chapter->number)));
  }
  const std::string wanted = last_name_of(name);
  // "scan" means ch11-scan, though other ids hold that word too.
  std::vector<const Exercise*> found = those([&](const Exercise& other) {
    return wanted == other.id || wanted == other.id.substr(other.id.find('-') + 1);
  });
  if (found.empty() && !wanted.empty())
    found = those([&](const Exercise& other) { return contains(other.id, wanted); });
  if (found.size() == 1) return found;

  std::vector<std::string> ids;
  for (const Exercise* exercise : found.empty() ? course.all() : found) ids.push_back(exercise->id);
  if (!found.empty()) {
    ids.resize(std::min<std::size_t>(ids.size(), 8));
    throw UsageError(fmt::format("\"{}\" fits {} exercises.", name, found.size()),
                     fmt::format("Name one, such as {}.", join(ids, ", ")));
  }
  const std::string meant = nearest(wanted, ids);
  throw UsageError(
      fmt::format("There is no exercise or chapter called \"{}\".", name),
      (meant.empty() ? "" : "Did you mean " + meant + "? ") + "`pmpp list` shows them all.");
}

}  // namespace pmpp
