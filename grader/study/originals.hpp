#pragma once

#include "grader/study/study.hpp"

namespace pmpp::study {

/// The stub as the course gave it. Where it has been edited in place, git's history has it.
/// Throws an Error if nothing does.
std::string original_stub(const Course& course, const Exercise& exercise);

struct Reset {
  bool changed = false;
  fs::path copy;  // of what was replaced; empty if there was no file
};

/// Puts the stub back, once a copy of the student's file is safe on the disk.
Reset reset(Study& study, const Exercise& exercise);

}  // namespace pmpp::study
