#pragma once

#include <string>
#include <vector>

namespace pmpp {

struct Student {
  std::string id;  // their row in grades.csv, and the name of their files among the results
  std::vector<std::string> aliases;  // their ids in the LMS, of which the first never changes
  /// The times at which they submitted, in order. Each has a folder of its own if there are any.
  std::vector<std::string> attempts;
  bool marked_late = false;  // Canvas says that, but not when
  std::string refusal;       // why their files were not taken
};

/// Where an attempt's files are kept, within the student's folder.
inline std::string attempt_folder(const std::string& time) {
  std::string name = time.substr(0, sizeof "2030-01-31 23:59:00" - 1);
  for (char& letter : name) letter = letter == ' ' || letter == ':' || letter == '/' ? '-' : letter;
  return name;
}

}  // namespace pmpp
