#pragma once

#include "grader/course/course.hpp"

// What the words on a command line stand for.
namespace pmpp {

/// "ch05", "ch5", or the path of a chapter's folder or opening page. Null if it is none of those.
const Chapter* find_chapter(const Course& course, const std::string& name);

/// A chapter's exercises, or the one that an id, a unique part of one or a path stands for. Throws
/// a UsageError that suggests what was meant.
std::vector<const Exercise*> exercises_named(const Course& course, const std::string& name);

}  // namespace pmpp
