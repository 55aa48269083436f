#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/course.hpp"
#include "grader/judge/result.hpp"

namespace pmpp {

/// A file that an author has tried against an exercise, and what must become of it.
struct SampleAnswer {
  std::string title;
  bool right = false;
  std::string source;
  std::optional<fs::path> file;  // what it is based on, if not the solution
  std::optional<DeviceKind> only_on;

  // The finding that it must get: an error if it is wrong, or else a note.
  std::string kind;
  std::string cause;  // any, if empty
  std::string line;   // part of the guilty line's text
  std::string says;   // part of the message or the advice
};

fs::path answers_file(const Course& course, const Exercise& exercise);

/// Reads the exercise's answers file and applies its edits. Throws an Error that names a bad line.
std::vector<SampleAnswer> read_answers(const Course& course, const Exercise& exercise);

}  // namespace pmpp
