#pragma once

#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp {

class Quota;
class Sandbox;

/// An installed CUDA toolkit, 12.0 or later.
struct Toolkit {
  fs::path nvcc;
  int major = 0;
  int minor = 0;
  fs::path runtime;                      // its libcudart.so
  std::vector<std::string> arguments;    // nvcc, and what it needs on every command line
  std::vector<int> architectures;        // ascending, such as 75, 80, 90
  std::vector<std::string> environment;  // NAME=value, for a process that loads what it built
  std::string identity;                  // changes whenever its output could
  const Sandbox* sandbox = nullptr;      // for a student's builds, and for all workers
  Quota* builds_at_once = nullptr;       // of students' files

  std::string version() const;
  /// The -gencode flag for a GPU of the given compute capability, such as 86: machine code if the
  /// toolkit knows the GPU's family, else PTX for the driver to translate. Throws if it is too old.
  std::string code_for(int capability) const;
};

/// Throws an Error that says where pmpp looked and how to install one.
Toolkit find_toolkit();

}  // namespace pmpp
