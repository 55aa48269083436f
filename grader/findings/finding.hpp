#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pmpp {

using Index3 = std::array<unsigned, 3>;

enum class Severity { error, note };

struct SourceLine {
  std::string file;
  int line = 0;      // 0 when no single line is to blame
  std::string text;  // filled in by the grader, which can read the student's files
};

/// A second place that explains a finding, such as the other access of a race.
struct RelatedLine {
  SourceLine where;
  std::string message;
};

/// One thing that is wrong, or worth knowing, about a student's program.
struct Finding {
  std::string kind;   // wrong-output, out-of-bounds, race, uninitialized, barrier, launch, ...
  std::string cause;  // a stable, finer name within the kind, such as "use-after-free"
  Severity severity = Severity::error;
  SourceLine where;
  std::string message;  // what happened
  std::string advice;   // what to think about, without giving the solution away
  std::vector<RelatedLine> related;
  std::vector<std::string> picture;  // preformatted rows: a table of values, a map of an output
  std::string case_name;             // the case of a check in which it was seen
  std::string kernel;
  std::optional<Index3> block;
  std::optional<Index3> thread;
  std::string variable;  // with its index, such as "tile[3][16]"
};

bool has_error(const std::vector<Finding>& findings);

}  // namespace pmpp
