#pragma once

#include <functional>

#include "grader/cases/case_store.hpp"
#include "grader/judge/machine.hpp"

namespace pmpp {

/// Says whether what is being waited for has come, within that many milliseconds.
using Wait = std::function<bool(int milliseconds)>;

/// Until the wait is over, copies these cases' inputs to the GPU as the store makes them in the
/// background. They stay there for whenever a case runs. Stops at one that would crowd the memory.
void upload_ahead(StartedWorker& worker, CaseStore& store, const std::vector<const Case*>& cases,
                  const Wait& is_over);

std::vector<const Case*> large_cases(const CaseStore& store);

}  // namespace pmpp
