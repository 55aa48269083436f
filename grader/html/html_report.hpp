#pragma once

#include "grader/study/study.hpp"

// The page that `pmpp report` writes. It is the files in page/ and one JSON document, from which
// its scripts build the text and charts; so nothing of a student's is ever parsed as HTML.
namespace pmpp::html {

struct Entry {
  const Exercise* exercise;
  std::string source;  // as it was before the check
  Result result;
};

/// The entries' pictures must still be on the disk. Unless the page is `of_solutions`, the
/// student's progress fills in the rest of each chapter's ladder.
std::string report_page(study::Study& study, const std::vector<Entry>& entries, bool of_solutions);

}  // namespace pmpp::html
