#pragma once

#include "grader/authoring/bundle.hpp"
#include "grader/study/study.hpp"

namespace pmpp::authoring {

/// A student's files as a zip, which is then unpacked just as `pmpp grade` will unpack it.
class Package {
 public:
  /// Takes each target as ID.cu, the headers that they include, and the `extra` files, all at their
  /// relative paths. Throws a UsageError, and writes nothing, if `grade` would lose any of them.
  Package(const Course& course, const std::vector<study::Target>& targets,
          const std::vector<fs::path>& extra, const fs::path& out);

  const std::vector<fs::path>& names() const { return names_; }
  /// Judges the unpacked copy. Findings name the student's own files.
  Result check(const study::Target& target, const CheckOptions& options) const;

 private:
  fs::path name_of(const study::Target& target) const;
  fs::path unpacked() const { return scratch_.path() / "unpacked"; }
  void require_whole(const std::vector<study::Target>& targets) const;

  const Course& course_;
  TemporaryFolder scratch_;
  fs::path top_;  // the student's folder that holds all of the files
  std::vector<fs::path> names_;
};

}  // namespace pmpp::authoring
