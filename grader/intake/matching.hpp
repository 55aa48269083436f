#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/course/course.hpp"
#include "grader/intake/student.hpp"

namespace pmpp {

/// What a student has handed in for one exercise.
struct Match {
  enum class Status { found, missing, untouched, duplicate, unmatched, refused };
  Status status = Status::missing;
  std::vector<std::string> files;  // within their folder: the one, or those in question
  std::string submitted;           // empty if the download does not say when
};

const char* name_of(Match::Status status);

/// An exercise, and the names besides its id that its file may have.
struct Wanted {
  const Exercise* exercise = nullptr;
  std::vector<std::string> other_names;
};

/// The stored files of one student.
class StudentFiles {
 public:
  StudentFiles(const Course& course, const Student& student, fs::path folder);

  /// `chosen` is the instructor's pick among the files, if there is one.
  Match match(const Wanted& wanted, const std::string& chosen = {}) const;
  /// For exercises that are missing: sources with a `solve` that no exercise claims.
  std::vector<std::string> unclaimed(const std::vector<Wanted>& wanted) const;
  /// When it was handed in; empty if the download does not say.
  std::string attempt_of(const std::string& file) const;
  /// Changes with the file, and with anything that it might include.
  std::string fingerprint(const std::string& file) const;

 private:
  bool is_named_for(const std::string& file, const Wanted& wanted) const;
  std::string headers_of(const std::string& file) const;

  const Course& course_;
  const Student& student_;
  fs::path folder_;
  std::vector<std::string> sources_;
  std::map<std::string, std::string> headers_digests_;  // by attempt
};

}  // namespace pmpp
