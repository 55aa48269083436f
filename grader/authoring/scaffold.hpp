#pragma once

#include <string>
#include <vector>

#include "grader/support/files.hpp"

// `pmpp course new`: an exercise begins as a copy of one that is proven, so it is proven too.
namespace pmpp::authoring {

/// Exactly one of `like`, `problem` and `new_problem` is set.
struct NewExercise {
  fs::path course;  // made if it is no course yet. Empty: the one around the current folder
  std::string id;
  std::string title;  // empty: that of the exercise which is copied
  std::string like;
  std::string problem;
  std::string new_problem;
};

struct Scaffolded {
  fs::path course;
  std::string model;            // the exercise that was copied; empty for a new problem
  std::vector<fs::path> files;  // to edit
};

/// Replaces no file but course.json and data/stubs.txt, and only adds to those.
Scaffolded scaffold(const NewExercise& wanted);

}  // namespace pmpp::authoring
