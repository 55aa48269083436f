#pragma once

#include "grader/judge/result.hpp"

// A whole Result as bytes, to be read back by the same build of pmpp.
namespace pmpp {

std::string to_bytes(Result result);
/// Empty if they are damaged.
std::optional<Result> result_from_bytes(std::string_view bytes);

}  // namespace pmpp
