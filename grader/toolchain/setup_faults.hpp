#pragma once

#include <optional>
#include <string_view>

#include "grader/support/error.hpp"

namespace pmpp {

/// The cause and remedy of a known set-up fault, if `text` from nvcc, CUDA or its tools shows one.
std::optional<Error> recognise_setup_fault(std::string_view text);

/// The same for text that is known to come from a broken machine: an unknown fault is quoted.
Error explain_setup_failure(std::string_view text);

}  // namespace pmpp
