#pragma once

#include "grader/course/course.hpp"

// A student may edit a stub in place, so data/stubs.txt remembers what each one was.
namespace pmpp {

/// Comments, spacing and line ends do not count. Students' progress files hold these digests, so
/// the same text must give the same one in every release.
std::string token_digest(std::string_view text);

/// Whether data/stubs.txt knows the exercise.
bool is_recorded(const Course& course, const Exercise& exercise);

/// Whether `text`, read from `file`, has the tokens of the exercise's stub.
bool is_untouched_stub(const Course& course, const Exercise& exercise, const fs::path& file,
                       std::string_view text);

/// Whether the stub is a whole program with a bug to find, as its `fix-` says.
bool has_planted_bug(const Exercise& exercise);

/// An exercise's line in data/stubs.txt, without its end.
std::string record_line(const Exercise& exercise, std::string_view text);
/// The contents that data/stubs.txt should have for the stubs as they are now.
std::string stub_record(const Course& course);
fs::path stub_record_file(const Course& course);

}  // namespace pmpp
