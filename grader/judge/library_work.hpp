#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "grader/cases/instance.hpp"
#include "grader/course/course.hpp"
#include "grader/findings/launch_record.hpp"

// Where the task is to write an algorithm, a library may help with it but not do it.
namespace pmpp {

/// Whether the kernel is CUB's or Thrust's own. The student's kernel that calls CUB's block-level
/// pieces is not.
bool is_library_kernel(const LaunchRecord& launch);

/// A `lesson` finding, if library kernels that the exercise does not allow did the work of a call.
std::optional<Finding> find_library_work(const Exercise& exercise, const Instance& instance,
                                         const std::vector<LaunchRecord>& launches);

/// A `lesson` finding, if a function that nothing defines is that of a library such as cuBLAS,
/// which is linked only where an exercise allows it.
std::optional<Finding> find_library_call(const Exercise& exercise, std::string_view undefined);

}  // namespace pmpp
