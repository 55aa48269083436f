#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/support/file_states.hpp"

namespace pmpp {

/// nvcc commands to run side by side in an empty folder.
///
/// nvcc hands its arguments to a shell, which would expand a `$` or a backquote in a path. So
/// users' files and folders appear in that folder under names of our own, and no path of theirs
/// is ever an argument.
struct Recipe {
  std::map<std::string, std::string> files;        // name to contents
  std::map<std::string, fs::path> links;           // name to a folder, for the headers in it
  std::vector<std::vector<std::string>> commands;  // nvcc's arguments
  std::vector<std::string> outputs;                // the files worth keeping
  /// Run after `commands` have all succeeded, such as a link.
  std::vector<std::string> final_command;
  bool is_students = false;  // then it is built and kept in the toolkit's sandbox, if it has one
  /// Whether CUDA's own headers read as they would without the files and links.
  bool has_plain_prelude = false;
};

struct Build {
  bool succeeded = false;
  bool timed_out = false;
  std::string log;    // of the first command that failed, else of the first command
  fs::path folder;    // holds the outputs
  fs::path built_in;  // where the recipe ran: line tables and logs name files under it
  int failed_command = -1;
  /// The headers that a success read, and their state then. Empty if one changed meanwhile.
  FileStates headers;
};

}  // namespace pmpp
