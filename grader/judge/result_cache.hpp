#pragma once

#include "grader/judge/check.hpp"
#include "grader/toolchain/student_source.hpp"

namespace pmpp {

/// Changes with pmpp itself, and with every file of the course that a check of the exercise reads.
std::string course_state(const Course& course, const Exercise& exercise);

/// The last result for one file, for as long as nothing that went into it has changed.
class ResultCache {
 public:
  ResultCache(const Course& course, const Exercise& exercise, const Toolkit& toolkit,
              const StudentSource& source, const CheckOptions& options);

  std::optional<Result> find() const;
  void forget() const;
  /// Does nothing if the machine's state at the time may have had a part in the result.
  void keep(const Result& result) const;

 private:
  bool is_simulable_;
  fs::path file_;
  std::string key_;
};

}  // namespace pmpp
