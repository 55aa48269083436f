#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/intake/entries.hpp"
#include "grader/intake/student.hpp"

namespace pmpp {

/// Whose an entry of a download is.
struct Owned {
  Student student;                 // with this one attempt at most
  std::vector<std::string> parts;  // its path among their files; empty for their own folder
};

/// How one download names its students' files.
class Layout {
 public:
  enum class Kind { folders, canvas, moodle, blackboard, brightspace, gradescope };

  /// Recognises it from all of its entries, of which only the paths and kinds are used.
  explicit Layout(const std::vector<Entry>& entries);

  Kind kind() const { return kind_; }
  const char* name() const;
  std::optional<Owned> owner_of(const Entry& entry) const;

 private:
  std::size_t measure_title(const std::vector<Entry>& entries) const;

  Kind kind_ = Kind::folders;
  std::size_t title_size_ = 0;  // of what comes before each student's id
  std::size_t wrappers_ = 0;    // folders around everything
};

/// What macOS, Windows, editors and git leave among people's files.
bool is_litter(const std::vector<std::string>& parts);

/// A file's name without the "-2" or " (2)" that marks it as sent again; unchanged if it has none.
std::string without_resubmission_mark(const std::string& name);

}  // namespace pmpp
