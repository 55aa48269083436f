#pragma once

#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/toolchain/build.hpp"

namespace pmpp {

/// A student's file as it was at one moment, so that a later save cannot mix into a check.
class StudentSource {
 public:
  static constexpr std::size_t size_limit = std::size_t{4} << 20;

  /// Throws a UsageError if the file cannot be read. `slot` tells several files of a build apart.
  explicit StudentSource(const fs::path& path, int slot = 0);

  const fs::path& path() const { return path_; }
  const std::string& text() const { return text_; }
  /// Its name in a recipe's folder.
  std::string name_in_build() const;

  /// Puts the file in a recipe, and returns the nvcc flags that find the headers beside it.
  std::vector<std::string> add_to(Recipe& recipe) const;

  /// Rewrites a place in a build's log or line tables to the student's own path, and fills in the
  /// line's text. Returns false, and changes nothing, if it is not in this file or its headers.
  bool locate(SourceLine& where, const fs::path& built_in) const;
  /// The same for every place in a finding.
  void locate(Finding& finding, const fs::path& built_in) const;

 private:
  std::string headers_link() const;

  fs::path path_;
  std::string text_;
  int slot_;
};

}  // namespace pmpp
