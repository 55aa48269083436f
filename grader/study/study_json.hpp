#pragma once

#include "grader/study/study.hpp"

namespace pmpp::study {

/// The document that `list --json` and `progress --json` print.
std::string study_json(Study& study, const std::vector<const Exercise*>& exercises);

}  // namespace pmpp::study
