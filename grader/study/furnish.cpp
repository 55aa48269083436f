#include "grader/study/furnish.hpp"

#include <fmt/core.h>

#include "grader/course/course_file.hpp"
#include "grader/study/editor_settings.hpp"
#include "grader/study/originals.hpp"
#include "grader/study/storage.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp::study {
namespace {

using Files = std::map<std::string, std::string>;  // by relative path

// git on Windows changes line ends without anyone editing.
std::string text_digest(std::string_view text) {
  return digest({replace_all(text, "\r\n", "\n")});
}

Workspace choose_place(const fs::path& folder) {
  const std::optional<Workspace> around = find_workspace(folder.empty() ? "." : folder);
  if (folder.empty()) {
    if (around) return *around;
    throw UsageError("Where should the workspace be?", "For example: pmpp init cuda-course");
  }
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw UsageError(folder.string() + " is a file, and a workspace is a folder.");
  fs::path root = fs::weakly_canonical(fs::absolute(folder));
  if (!root.has_filename()) root = root.parent_path();
  if (around && around->root == root) return *around;
  if (around && !around->in_place) {
    throw UsageError(
        fmt::format("{} is inside the workspace {}.", folder.string(), around->root.string()),
        "`pmpp init` alone brings that one up to date.");
  }
  return {root};
}

Manifest read_or_set_aside(const Workspace& workspace, const Warn& warn) {
  if (!fs::exists(workspace.manifest_file())) return {};
  try {
    return read_manifest(workspace);
  } catch (const Damaged& damage) {
    const fs::path aside =
        dated_name(workspace.state_folder() / "replaced", workspace.manifest_file());
    write_durably(aside, read_file(workspace.manifest_file()));
    fs::remove(workspace.manifest_file());
    write_manifest(workspace, {});
    warn(Error(damage.what(), fmt::format("It is set aside as {}.", display_path(aside))));
    return {};
  }
}

Files course_files(const Course& course) {
  const fs::path templates = share_folder() / "grader/study/templates";
  Files files{{".gitignore", read_file(templates / "gitignore")},
              {"README.md", read_file(templates / "README.md")}};
  const auto name = [&](const fs::path& file) { return file.lexically_relative(course.root); };
  const auto add_page = [&](const fs::path& page) {
    if (fs::exists(page)) files[name(page)] = read_file(page);
  };
  for (const Chapter& chapter : course.chapters) add_page(course.chapter_file(chapter));
  for (const Exercise& exercise : course.exercises) {
    add_page(course.lesson_file(exercise));
    files[name(course.stub_file(exercise))] = original_stub(course, exercise);
  }
  return files;
}

void place(const std::string& name, const std::string& text, Manifest& manifest, Furnished& done) {
  const fs::path file = done.workspace.root / name;
  const std::string wanted = text_digest(text);
  if (!fs::exists(fs::symlink_status(file))) {
    write_file(file, text);
    done.added.push_back(name);
  } else if (const std::string found =
                 fs::is_regular_file(file) ? text_digest(read_file(file)) : "";
             found != wanted) {
    const auto written = manifest.files.find(name);
    if (written == manifest.files.end() || found != written->second) {
      if (written == manifest.files.end() || wanted != written->second)
        done.outdated.push_back(name);
      return;
    }
    write_file(file, text);
    done.updated.push_back(name);
  }
  manifest.files[name] = wanted;
}

}  // namespace

Furnished furnish(const fs::path& folder, const fs::path& course_folder, const Warn& warn) {
  Furnished done{choose_place(folder)};
  const Workspace& workspace = done.workspace;
  done.is_new = !workspace.in_place && !fs::exists(workspace.manifest_file());
  // A course that cannot be read should leave no folder behind.
  std::optional<Course> course;
  if (!course_folder.empty()) course = open_course(course_folder);

  const Descriptor lock = workspace.lock();
  Manifest manifest = read_or_set_aside(workspace, warn);
  if (!course) {
    const std::optional<Workspace> here = find_workspace(".");
    const fs::path followed = !done.is_new ? workspace.course_folder()
                              : here       ? here->course_folder()
                                           : "";
    course = open_course(followed.empty() ? shipped_course_folder() : followed);
  }
  done.exercises = course->exercises.size();
  const bool is_implied = workspace.in_place || course->root == shipped_course_folder();
  manifest.course = is_implied ? fs::path() : course->root;

  Files files = editor_settings(workspace, warn);
  if (!workspace.in_place) files.merge(course_files(*course));
  for (const auto& [name, text] : files) place(name, text, manifest, done);
  write_manifest(workspace, manifest);
  return done;
}

}  // namespace pmpp::study
