#pragma once

#include "grader/cases/case_store.hpp"

namespace pmpp {

/// Cases of like data, smallest first, that lead up to the one named `timed` in wide steps. That
/// one is left out.
std::vector<const Case*> sizes_below(const CaseStore& store, const std::string& timed);

}  // namespace pmpp
