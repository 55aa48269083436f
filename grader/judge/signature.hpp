#pragma once

#include <optional>

#include "grader/cases/task.hpp"
#include "grader/findings/finding.hpp"
#include "grader/toolchain/student_source.hpp"
#include "grader/worker/protocol.hpp"

// What is wrong with a file's `solve`, or with the functions that it calls, in plain words.
namespace pmpp {

/// For a file that compiles by itself but whose `solve` cannot be called. `log` is nvcc's.
Finding unusable_solve(const Task& task, const StudentSource& source, std::string_view log);

/// Const, restrict and the signedness of integers make no difference.
std::optional<Finding> check_loaded(const Task& task, const StudentSource& source,
                                    const worker::Loaded& loaded);

}  // namespace pmpp
