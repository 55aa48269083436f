#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/intake/intake.hpp"
#include "grader/judge/result.hpp"

namespace pmpp::batch {

/// By student and exercise; empty where there is no score.
using Scores = std::map<std::string, std::map<std::string, std::optional<double>>>;

/// A private seed for hidden cases.
std::string fresh_seed();

/// The folder that `--out` names, and what its class.json says. docs/grading-results.md has the
/// format, which later versions must go on reading.
struct ResultsFolder {
  /// Throws a UsageError if it holds other things. Writes nothing.
  explicit ResultsFolder(const fs::path& folder);

  fs::path root;
  fs::path submissions;
  std::string seed;
  std::optional<DeviceKind> device;
  std::vector<Student> students;  // by id
  Scores reported;                // when the outputs were last written

  fs::path files_of(const Student& student) const { return submissions / student.id; }
  fs::path record_file(const Student& student, const std::string& exercise) const;
  fs::path assignment_file() const { return root / "assignment.json"; }
  fs::path overrides_file() const { return root / "overrides.csv"; }

  /// Creates the folder, and keeps other runs out of it for as long as the result lives.
  [[nodiscard]] Descriptor claim();
  /// A student in the download is replaced, and one who is not in it is kept.
  /// The folder `skipped` may lie inside the download.
  Intake take_download(const fs::path& download, const fs::path& skipped);
  /// Throws a UsageError if `take_download` once broke off, and so left old and new files mixed.
  void require_whole_download() const;
  /// For a run that has no claim: the students' files are read from a copy in `folder` from now on,
  /// so that a newer download cannot change them between their fingerprint and their verdict.
  void use_copy_of_submissions(const fs::path& folder);
  void save() const;
};

}  // namespace pmpp::batch
