#include "grader/gradebook/roster.hpp"

#include <fmt/core.h>

#include <set>

#include "grader/support/text.hpp"

namespace pmpp::gradebook {
namespace {

constexpr const char* digits = "0123456789";

const std::vector<std::string_view>& naming_headers() {
  static const std::vector<std::string_view> headers{
      "identifier",    "id",           "sis user id", "sis login id", "student id",
      "sid",           "orgdefinedid", "username",    "login",        "email",
      "email address", "student",      "full name",   "name"};
  return headers;
}

// "Participant 7001", in any language.
std::string participant_number(std::string_view cell) {
  cell = trim(cell);
  const std::size_t last_letter = cell.find_last_not_of(digits);
  return last_letter == std::string_view::npos ? "" : std::string(cell.substr(last_letter + 1));
}

// Canvas writes "Lab 1 (3001)".
std::string assignment_title(std::string_view header) {
  header = trim(header);
  const std::size_t bracket = header.rfind(" (");
  const bool has_id = bracket != std::string_view::npos && header.ends_with(')') &&
                      header.find_first_not_of(digits, bracket + 2) == header.size() - 1;
  return has_id ? lower_case(header.substr(0, bracket)) : "";
}

std::string without_number(std::string_view cell) {
  return std::string(trim(cell).substr(0, trim(cell).size() - participant_number(cell).size()));
}

// Every row starts with one word and a number, and has one maximum after the grade.
bool is_translated_worksheet(const Table& table, const std::string& column) {
  const std::optional<std::size_t> grade = table.column({column});
  if (column.empty() || !grade || *grade + 1 >= table.header.size() ||
      table.column(naming_headers()) == 0)
    return false;
  return std::ranges::all_of(table.rows, [&](const Row& row) {
    return !participant_number(row[0]).empty() &&
           without_number(row[0]) == without_number(table.rows[0][0]) &&
           row[*grade + 1] == table.rows[0][*grade + 1];
  });
}

// Moodle drops punctuation from a folder's name, and may order a name's parts otherwise.
std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters,
                [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  std::ranges::sort(letters);
  return letters;
}

// A team's folder has its own number, which may be some participant's too.
const Student* moodle_student_of(const Row& row, std::size_t identifier,
                                 const std::vector<Student>& students) {
  const Student* numbered = batch::find_student(students, participant_number(row[identifier]));
  if (numbered == nullptr) return nullptr;
  const std::string letters = letters_of(numbered->id.substr(0, numbered->id.rfind('_')));
  const auto agrees = [&](const std::string& cell) { return letters_of(cell) == letters; };
  return agrees(without_number(row[identifier])) || std::ranges::any_of(row, agrees) ? numbered
                                                                                     : nullptr;
}

bool is_points_possible(const Row& row) {
  return lower_case(trim(row.front())) == "points possible";
}

}  // namespace

Roster::Roster(const fs::path& file, const std::string& column, const std::string& title)
    : table_(read_table(
          file,
          [&](const Table& seen) {
            return seen.column(naming_headers()) || (!column.empty() && seen.column({column}));
          },
          "a column such as ID, Identifier, Username or Email, or the one that --column names")) {
  for (const std::string_view header : naming_headers()) {
    if (const auto found = table_.column({header})) name_columns_.push_back(*found);
  }

  if (table_.column({"id"}) && table_.column({"section"}) &&
      table_.column({"student", "lastname"})) {
    find_canvas_columns(column, title);
  } else if (table_.column({"identifier"}) || is_translated_worksheet(table_, column)) {
    find_moodle_columns(column);
  } else {
    const std::optional<std::size_t> given =
        column.empty() ? std::nullopt : table_.column({column});
    grade_column_ = given.value_or(table_.header.size());
    if (!given) table_.header.push_back(column.empty() ? "total" : column);
    for (Row& row : table_.rows) row.resize(table_.header.size());
  }
  if (kind_ != Kind::plain && !parse_decimal(maximum_)) {
    throw UsageError(
        "The roster does not say how many points this assignment has.",
        "Export it again, and keep Canvas's row \"Points Possible\" or Moodle's column "
        "\"Maximum Grade\" as it is.");
  }
}

void Roster::find_canvas_columns(const std::string& column, const std::string& title) {
  kind_ = Kind::canvas;
  identity_columns_ = *table_.column({"section"}) + 1;
  std::vector<std::string> all;
  std::vector<std::size_t> assignments;
  std::vector<std::size_t> named;
  const std::string wanted = lower_case(trim(column.empty() ? title : column));
  for (std::size_t i = identity_columns_; i < table_.header.size(); ++i) {
    const std::string own_title = assignment_title(table_.header[i]);
    if (own_title.empty()) continue;
    all.push_back(table_.header[i]);
    assignments.push_back(i);
    if (own_title == wanted || lower_case(trim(table_.header[i])) == wanted) named.push_back(i);
  }
  if (wanted.empty()) named = assignments;
  if (named.size() != 1) {
    throw UsageError("It is not clear which of the roster's assignments this is.",
                     all.empty() ? "It has none after the column Section. Create it in Canvas, "
                                   "export the gradebook again, and keep the columns in order."
                                 : "Name one with --column: " + join(all, ", "));
  }
  grade_column_ = named.front();
  const auto points = std::ranges::find_if(table_.rows, is_points_possible);
  if (points != table_.rows.end()) maximum_ = (*points)[grade_column_];
}

void Roster::find_moodle_columns(const std::string& column) {
  kind_ = Kind::moodle;
  const std::optional<std::size_t> grade = table_.column({column.empty() ? "grade" : column});
  if (!grade) {
    throw UsageError("The roster has no column for the grade.",
                     "Name it with --column: " + join(table_.header, ", "));
  }
  grade_column_ = *grade;
  if (!table_.rows.empty() && *grade + 1 < table_.header.size())
    maximum_ = table_.rows[0][*grade + 1];
}

const Student* Roster::team_of(const Row& row, const std::vector<Student>& students) const {
  const std::optional<std::size_t> group = table_.column({"group"});
  if (kind_ != Kind::moodle || !group) return nullptr;
  const auto team = std::ranges::find_if(students, [&](const Student& one) {
    return one.id.substr(0, one.id.rfind('_')) == trim(row[*group]);
  });
  return team == students.end() ? nullptr : &*team;
}

const Student* Roster::student_of(const Row& row, const std::vector<Student>& students) const {
  if (kind_ == Kind::moodle) {
    const std::size_t identifier = table_.column({"identifier"}).value_or(0);
    if (const Student* student = moodle_student_of(row, identifier, students)) return student;
  }
  bool has_id = false;
  for (const std::size_t column : name_columns_) {
    if (trim(row[column]).empty()) continue;
    const std::string header = lower_case(trim(table_.header[column]));
    const bool is_name = header == "student" || header == "full name" || header == "name";
    const Student* student = batch::find_student(students, row[column]);
    // Two people can share a name, so it cannot outweigh ids that differ.
    if (student != nullptr && !(is_name && has_id && student->aliases.size() > 1)) return student;
    has_id = has_id || !is_name;
  }
  return nullptr;
}

// Canvas would take the other assignments' grades, as old as the export, for changes.
Row Roster::kept_cells(const Row& row) const {
  if (kind_ != Kind::canvas) return row;
  Row kept(row.begin(), row.begin() + identity_columns_);
  kept.push_back(row[grade_column_]);
  return kept;
}

Roster::Filled Roster::fill(const Plan& plan, const Marks& marks) const {
  Filled filled;
  const double points = plan.assignment.points();
  const std::optional<double> maximum = parse_decimal(maximum_);
  if (maximum > 0 && points > 0 && maximum != points) filled.scaled_to = maximum;
  const bool decimal_comma =
      maximum ? contains(maximum_, ",") || (!contains(maximum_, ".") && table_.separator == ';')
              : table_.separator == ';';

  Table upload{table_.separator, table_.has_byte_order_mark, kept_cells(table_.header)};
  std::set<const Student*> listed;
  for (Row row : table_.rows) {
    if (kind_ == Kind::canvas && trim(row[*table_.column({"id"})]).empty()) {
      if (is_points_possible(row)) upload.rows.push_back(kept_cells(row));
      continue;
    }
    const Student* team = team_of(row, plan.folder.students);
    const Student* student = team != nullptr ? team : student_of(row, plan.folder.students);
    if (student == nullptr) {
      filled.absent.push_back(row[table_.column({"student", "full name", "name"}).value_or(0)]);
      continue;
    }
    if (!listed.insert(student).second && team == nullptr)
      throw UsageError(fmt::format("Two rows of the roster could be {}.", student->id));
    const std::optional<double> total = marks[student - plan.folder.students.data()].total;
    if (!total || lower_case(trim(row[grade_column_])) == "ex") continue;  // excused
    const std::string grade = points_text(filled.scaled_to ? *total * *maximum / points : *total);
    row[grade_column_] = decimal_comma ? replace_all(grade, ".", ",") : grade;
    upload.rows.push_back(kept_cells(row));
  }
  for (const Student& student : plan.folder.students) {
    if (!listed.contains(&student)) filled.unlisted.push_back(student.id);
  }
  if (listed.empty()) {
    throw UsageError("Nobody on the roster has a submission.",
                     "Are the roster and the download from the same class and assignment?");
  }
  filled.csv = to_csv(upload);
  return filled;
}

}  // namespace pmpp::gradebook
