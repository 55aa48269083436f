#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "grader/findings/finding.hpp"

struct Dwarf;

namespace pmpp::simulator {

/// Tells which of the student's lines host code is executing, from the program's line tables.
class HostLines {
 public:
  void set_student_folders(const std::vector<std::string>& folders);
  /// Call it when code is unloaded, since other code may take its addresses.
  void forget();

  /// The innermost of the student's lines on this thread's stack; line 0 if there is none.
  /// In a signal handler the interrupted code counts too. Each address is looked up only once.
  SourceLine current();

 private:
  const SourceLine& line_at(std::uintptr_t address);
  SourceLine look_up(std::uintptr_t address);

  std::vector<std::string> folders_;
  std::map<std::string, Dwarf*> tables_;  // by file; null if it has none
  std::unordered_map<std::uintptr_t, SourceLine> lines_;
};

}  // namespace pmpp::simulator
