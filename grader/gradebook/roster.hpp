#pragma once

#include "grader/gradebook/outputs.hpp"
#include "grader/intake/table.hpp"

namespace pmpp::gradebook {

/// The instructor's own list of the class: Canvas's gradebook export, Moodle's grading worksheet,
/// or any sheet with a column of ids, logins or emails.
class Roster {
 public:
  /// `column` names the assignment in a gradebook, if `title` does not. Throws a UsageError.
  Roster(const fs::path& file, const std::string& column, const std::string& title);

  struct Filled {
    std::string csv;                    // ready to upload; students without a total are left out
    std::vector<std::string> absent;    // on the roster, with no submission
    std::vector<std::string> unlisted;  // the other way round
    std::optional<double> scaled_to;    // the gradebook's maximum, where that differs
  };
  Filled fill(const Plan& plan, const Marks& marks) const;

 private:
  enum class Kind { canvas, moodle, plain };
  void find_canvas_columns(const std::string& column, const std::string& title);
  void find_moodle_columns(const std::string& column);
  const Student* student_of(const Row& row, const std::vector<Student>& students) const;
  const Student* team_of(const Row& row, const std::vector<Student>& students) const;
  Row kept_cells(const Row& row) const;

  Table table_;
  Kind kind_ = Kind::plain;
  std::vector<std::size_t> name_columns_;  // most telling first
  std::size_t grade_column_ = 0;
  std::size_t identity_columns_ = 0;  // Canvas's, before any assignment
  std::string maximum_;
};

}  // namespace pmpp::gradebook
