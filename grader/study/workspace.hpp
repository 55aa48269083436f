#pragma once

#include <map>
#include <optional>
#include <string>

#include "grader/course/course.hpp"

namespace pmpp::study {

/// The folder that holds a student's files and progress.
struct Workspace {
  fs::path root;
  bool in_place = false;  // it is a course's own folder, in which the stubs themselves are edited

  fs::path state_folder() const { return root / ".pmpp"; }
  fs::path manifest_file() const { return state_folder() / "workspace.json"; }
  /// Where this workspace keeps its copy of one of the course's files.
  fs::path copy_of(const Course& course, const fs::path& original) const;
  /// The folder of the course that it follows; empty for pmpp's own.
  fs::path course_folder() const;
  /// To be held while anything in the workspace is changed.
  Descriptor lock() const;
};

/// The nearest workspace in or above `folder`.
std::optional<Workspace> find_workspace(const fs::path& folder);

/// What `pmpp init` remembers.
struct Manifest {
  fs::path course;                           // empty for pmpp's own
  std::map<std::string, std::string> files;  // by relative path, a digest of what it wrote
};

/// Throws Damaged, or another Error.
Manifest read_manifest(const Workspace& workspace);
void write_manifest(const Workspace& workspace, const Manifest& manifest);

}  // namespace pmpp::study
