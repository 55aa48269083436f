#include "grader/toolchain/compile_advice.hpp"

#include <utility>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::string_view three_numbers =
    "threadIdx, blockIdx, blockDim and gridDim each hold three numbers. Name one, such as .x.";
constexpr std::string_view fixed_size =
    "On the GPU, an array's size must be known when the file is compiled. Use a constexpr, not a "
    "parameter or blockDim.";

// A part of the message, and its advice. The first that fits counts.
constexpr std::pair<std::string_view, std::string_view> known_errors[] = {
    {"const uint3", three_numbers},
    {"from \"const dim3\"", three_numbers},
    {"calling a constexpr __host__ function",
     "Most of the C++ library is for the CPU only, and pmpp does not pass that flag. Kernels have "
     "min, max and the functions of <cmath>, all without std::."},
    {"calling a __host__ function",
     "Code on the GPU can call only functions that are marked __device__. If the function is "
     "yours, mark it. Most of the C++ library, and calls such as cudaMemcpy, are for the CPU."},
    {"calling a __device__ function",
     "Only a kernel, or another __device__ function, can call this. Is the caller marked as one?"},
    {"call must be configured",
     "A kernel is launched, not called: kernel<<<blocks, threads>>>(arguments)."},
    {"must have a void return type",
     "A kernel has many threads, so it returns nothing. It stores its results through a pointer."},
    {"expression must have a constant value", fixed_size},
    {"variable length array", fixed_size},
};

// A student's own `blocks` or `thread` is near to these names too, but has none of their marks.
std::string suggest_built_in(std::string_view typed) {
  const std::string lower = lower_case(typed);
  const bool looks_built_in = lower.ends_with("id") || lower.ends_with("idx") ||
                              lower.ends_with("dim") || contains(lower, "sync");
  const std::string meant = nearest(
      typed, {"threadIdx", "blockIdx", "blockDim", "gridDim", "__syncthreads", "__syncwarp"});
  return looks_built_in && !meant.empty() && meant != typed ? "Did you mean " + meant + '?' : "";
}

}  // namespace

std::string advise_on_compile_error(std::string_view message) {
  for (const auto& [part, advice] : known_errors) {
    if (contains(message, part)) return std::string(advice);
  }
  return suggest_built_in(between(message, "identifier \"", "\" is undefined"));
}

}  // namespace pmpp
