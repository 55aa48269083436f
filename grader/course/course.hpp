#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/cases/task.hpp"
#include "grader/course/lesson_check.hpp"
#include "grader/support/files.hpp"

namespace pmpp {

/// What a capstone is timed against: a file under peers/, or one of the GPU's ceilings.
struct Peer {
  std::string name;
  std::string ceiling;  // "bandwidth" or "arithmetic"; empty for a file
  std::vector<std::string> libraries;
};

struct Exercise {
  std::string id;  // such as "ch10-reduction"
  int chapter = 0;
  std::string title;
  double points = 0;
  std::optional<Peer> peer;  // capstones have one
  std::vector<std::string> hints;
  Task task;
  std::vector<std::string> libraries;  // to link, such as "cublas"
  int minimum_capability = 0;          // 80 for 8.0
  std::vector<std::string> tolerated_races;
  std::vector<LessonCheck> lesson_checks;
  bool allow_cub = false;  // whether kernels of CUB or Thrust may do the work
  std::string overlap;     // what kernels must be able to run beside: "copies" or "messages"
  bool timeline = false;   // whether a pass on a GPU shows when each kernel and copy ran
  /// Makes it a pipeline: the most bytes transferred for each byte of input and output.
  std::optional<double> transfer_limit;
};

struct Chapter {
  int number = 0;
  std::string title;
};

/// A folder with a course.json, and what that file says.
struct Course {
  fs::path root;
  std::string title;
  std::vector<Chapter> chapters;
  std::vector<Exercise> exercises;  // in the order of study

  fs::path stub_file(const Exercise& exercise) const;
  fs::path lesson_file(const Exercise& exercise) const;
  fs::path solution_file(const Exercise& exercise) const;
  fs::path peer_file(const Exercise& exercise) const;
  fs::path chapter_file(const Chapter& chapter) const;
  /// The student's copy: ID.cu in the current folder if there is one, else the stub itself.
  fs::path student_file(const Exercise& exercise) const;
  /// The course's own golden files for a problem, or else pmpp's.
  fs::path golden_folder(const Problem& problem) const;

  std::vector<const Exercise*> all() const;
  /// The exercises that ids and chapter names ("ch10") stand for. Throws a UsageError that suggests
  /// the nearest id.
  std::vector<const Exercise*> select(const std::vector<std::string>& names) const;
};

/// "ch05"
std::string chapter_name(int number);

/// Reads the course in `folder`. With none given: the nearest one in or above the current folder,
/// or else the one that came with pmpp.
Course open_course(const fs::path& folder = {});

}  // namespace pmpp
