#pragma once

#include <string>
#include <vector>

// Changes to the text of a course.json that is known to be valid.
namespace pmpp::authoring {

/// The entry of the exercise `model` in `text`, under another id, title and problem.
std::string copy_entry(const std::string& text, const std::string& model, const std::string& id,
                       const std::string& title, const std::string& problem);

/// Puts the entry last in its chapter, which is made if it is missing. Only adds to the text, so
/// that comments and layout stay.
std::string add_entry(const std::string& text, int chapter, const std::string& chapter_title,
                      const std::string& entry);

/// A course with no chapters yet.
std::string empty_course_text(const std::string& title);

/// Only these exercises and chapters, and no comments.
std::string narrowed_text(const std::string& text, const std::vector<std::string>& ids,
                          const std::vector<int>& chapters);

}  // namespace pmpp::authoring
