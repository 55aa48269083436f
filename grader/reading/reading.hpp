#pragma once

#include "grader/reading/evidence.hpp"

namespace pmpp::reading {

struct Reading {
  std::string cause;
  std::string advice;
  const Output* source;  // the failure that was read, in the evidence
};

/// The most telling pattern in the wrong outputs. The advice is written to stand under the values
/// of the smallest failure, and names any other case that it speaks of.
Reading read(const Evidence& evidence);

/// Where an output with two or more axes is wrong, with a legend first. Empty if it would show
/// nothing that a sentence does not.
std::vector<std::string> draw_map(const Output& output);

}  // namespace pmpp::reading
