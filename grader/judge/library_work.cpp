#include "grader/judge/library_work.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/findings/counters.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// Finishing the blocks' partial results, or scanning their counts, reads far less of the input.
constexpr double largest_helping_share = 0.25;

Finding library_finding(const std::string& what_happened) {
  return {.kind = "lesson",
          .cause = "library",
          .message = what_happened + " This exercise is about writing that yourself.",
          .advice =
              "In real programs the library is the right choice. Here, do the work in kernels "
              "of your own."};
}

/// "DeviceReduceKernel", from a name with pages of template arguments.
std::string short_name(const LaunchRecord& launch) {
  const std::string name = launch.name.substr(0, launch.name.find('<'));
  const std::size_t last = name.rfind("::");
  return last == std::string::npos ? name : name.substr(last + 2);
}

struct Effort {
  double bytes_read = 0;
  double instructions = 0;

  void add(const LaunchRecord& launch) {
    bytes_read += count_of(launch.counts, "global_load_bytes");
    instructions += count_of(launch.counts, "thread_instructions");
  }
};

}  // namespace

bool is_library_kernel(const LaunchRecord& launch) {
  return launch.symbol.starts_with("_ZN3cub") || launch.symbol.starts_with("_ZN6thrust");
}

std::optional<Finding> find_library_work(const Exercise& exercise, const Instance& instance,
                                         const std::vector<LaunchRecord>& launches) {
  if (exercise.allow_cub) return std::nullopt;
  Effort own;
  Effort library;
  const LaunchRecord* busiest = nullptr;
  const auto instructions = [](const LaunchRecord& launch) {
    return count_of(launch.counts, "thread_instructions");
  };
  for (const LaunchRecord& launch : launches) {
    (is_library_kernel(launch) ? library : own).add(launch);
    if (is_library_kernel(launch) && (!busiest || instructions(launch) > instructions(*busiest)))
      busiest = &launch;
  }
  if (busiest == nullptr) return std::nullopt;
  // Where there is next to no input to read, as in a simulation, only instructions show the work.
  const double input_bytes = instance.input_bytes();
  const bool did_the_work = input_bytes >= 4096
                                ? library.bytes_read > largest_helping_share * input_bytes
                                : library.instructions > own.instructions;
  if (!did_the_work && own.instructions > 0) return std::nullopt;
  Finding finding = library_finding(
      fmt::format("A kernel of CUB or Thrust, {}, did the work.", short_name(*busiest)));
  finding.kernel = short_name(*busiest);
  return finding;
}

std::optional<Finding> find_library_call(const Exercise& exercise, std::string_view undefined) {
  for (const char* name : {"cuBLAS", "cuSPARSE", "cuFFT", "cuDNN", "cuSOLVER"}) {
    const std::string library = lower_case(name);
    if (undefined.starts_with(library) && std::ranges::count(exercise.libraries, library) == 0) {
      return library_finding(fmt::format("Your code calls {}, from {}.", undefined, name));
    }
  }
  return std::nullopt;
}

}  // namespace pmpp
