#include "grader/study/workspace.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/course/course_file.hpp"
#include "grader/findings/json.hpp"
#include "grader/study/storage.hpp"

namespace pmpp::study {
namespace {

constexpr int manifest_format = 1;

}  // namespace

fs::path Workspace::copy_of(const Course& course, const fs::path& original) const {
  return root / original.lexically_relative(course.root);
}

fs::path Workspace::course_folder() const {
  if (in_place) return root;
  fs::path folder;
  try {
    folder = read_manifest(*this).course;
  } catch (const Damaged& damage) {
    throw Error(damage.what(), "`pmpp init` mends it, and touches none of your work.");
  }
  if (!folder.empty() && !fs::exists(folder / course_file_name)) {
    throw Error(
        fmt::format("This workspace follows the course in {}, which is gone.", folder.string()),
        "`pmpp init --course DIR` tells it where the course is now.");
  }
  return folder;
}

Descriptor Workspace::lock() const {
  Descriptor held = lock_folder(state_folder());
  // A course's repository should not collect one student's progress.
  if (in_place && !fs::exists(state_folder() / ".gitignore"))
    write_file(state_folder() / ".gitignore", "*\n");
  return held;
}

std::optional<Workspace> find_workspace(const fs::path& folder) {
  std::error_code unreadable;
  for (fs::path root = fs::weakly_canonical(fs::absolute(folder), unreadable);
       root.has_relative_path(); root = root.parent_path()) {
    if (fs::exists(root / course_file_name, unreadable)) return Workspace{root, true};
    if (fs::exists(Workspace{root}.manifest_file(), unreadable)) return Workspace{root};
  }
  return std::nullopt;
}

Manifest read_manifest(const Workspace& workspace) {
  const nlohmann::json json = read_stored(workspace.manifest_file(), manifest_format);
  try {
    return {json.value("course", ""), json.value("files", Manifest().files)};
  } catch (const nlohmann::json::exception&) {
    throw Damaged(display_path(workspace.manifest_file()) +
                  " is damaged: a field has the wrong type.");
  }
}

void write_manifest(const Workspace& workspace, const Manifest& manifest) {
  nlohmann::json json{{"format", manifest_format}};
  if (fs::exists(workspace.manifest_file()))
    json = read_stored(workspace.manifest_file(), manifest_format);
  json["course"] = manifest.course.string();
  json["files"] = manifest.files;
  write_durably(workspace.manifest_file(), dump(json, 2) + '\n');
}

}  // namespace pmpp::study
