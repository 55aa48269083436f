#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/course.hpp"
#include "grader/intake/student.hpp"
#include "grader/judge/waiver.hpp"

// What an instructor has decided by hand, in a spreadsheet that pmpp only ever reads.
namespace pmpp::batch {

/// For one student and exercise.
struct Override {
  std::optional<double> score;
  std::string file;
  std::string submitted;
  std::string reason;
};

struct Overrides {
  std::map<std::pair<std::string, std::string>, Override> by_student_and_exercise;
  std::map<std::string, std::vector<Waiver>> waivers_by_exercise;

  Override of(const Student& student, const Exercise& exercise) const;
  std::vector<Waiver> waivers(const Exercise& exercise) const;
};

inline constexpr const char* empty_overrides =
    "student,exercise,score,file,submitted,waive,reason\n";

/// Throws a UsageError for a row that is unclear or names nobody, so that none is passed over.
Overrides read_overrides(const fs::path& file, const Course& course,
                         const std::vector<Student>& students);

/// By id or alias, whatever the letter case. Null for none; throws a UsageError for several.
const Student* find_student(const std::vector<Student>& students, std::string_view name);
/// The same, but nobody is a UsageError too, which starts with `place`.
const Student& require_student(const std::vector<Student>& students, std::string_view name,
                               const std::string& place);

}  // namespace pmpp::batch
