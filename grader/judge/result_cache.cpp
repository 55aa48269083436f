#include "grader/judge/result_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "grader/course/course_file.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/judge/result_bytes.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"

namespace pmpp {
namespace {

// A GPU or its driver is seldom changed without a restart.
std::string machine_state() {
  constexpr std::string_view telling[] = {
      "CUDA_", "LD_", "NCCL_", "OMP", "PMPP_MPIRUN", "PMPP_SIMULATOR_", "SLURM_JOB_GPUS"};
  std::set<std::string> parts{host_identity(), read_if_present("/proc/sys/kernel/random/boot_id"),
                              read_if_present("/proc/driver/nvidia/version"),
                              fmt::format("{} {}", has_gpu_driver(), usable_cores())};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (std::ranges::any_of(telling, [&](auto name) { return setting.starts_with(name); }))
      parts.emplace(setting);
  }
  return join({parts.begin(), parts.end()}, "\n");
}

bool may_differ_next_time(const Result& result, bool is_simulable) {
  const bool on_gpu = result.device == DeviceKind::gpu;
  const auto rests_on_limits = [](const Finding& finding) {
    return finding.kind == "timeout" || finding.kind == "crash";
  };
  // On a GPU, both free memory and foreseen times depend on other programs.
  const auto was_left_out = [&](const CaseOutcome& outcome) {
    return on_gpu && !outcome.reason.empty();
  };
  // A wide spread alone is no reason: some kernels always have one.
  const auto is_doubtful = [](const Performance& timed) {
    return !timed.slowdown.empty() || !timed.peer_missing.empty();
  };
  return result.obstacle || (result.no_gpu && has_gpu_driver()) ||
         (on_gpu && !result.not_timed.empty()) || (result.not_examined && is_simulable) ||
         std::ranges::any_of(result.findings, rests_on_limits) ||
         std::ranges::any_of(result.cases, was_left_out) ||
         std::ranges::any_of(result.performance, is_doubtful);
}

}  // namespace

std::string course_state(const Course& course, const Exercise& exercise) {
  std::set<fs::path> files{"/proc/self/exe", course.root / course_file_name,
                           course.solution_file(exercise), course.peer_file(exercise),
                           share_folder() / "data/gpus.json"};
  std::ranges::copy(problem_sources(course, exercise), std::inserter(files, files.end()));
  for (const fs::path& folder : {private_folder(), course.golden_folder(*exercise.task.problem)}) {
    std::error_code absent;
    files.insert(fs::directory_iterator(folder, absent), fs::directory_iterator());
  }
  std::string state;
  for (const fs::path& file : files) state += file.string() + ' ' + state_of(file) + '\n';
  return state;
}

ResultCache::ResultCache(const Course& course, const Exercise& exercise, const Toolkit& toolkit,
                         const StudentSource& source, const CheckOptions& options)
    : is_simulable_(gpu_only(exercise.libraries).empty()) {
  // A result names files as seen from the current folder.
  const std::string request =
      fmt::format("{} {} {} {} {} {} {} {}", exercise.id, static_cast<int>(options.device),
                  options.time_limit_seconds, options.timed, options.model, options.each_size,
                  static_cast<int>(options.last_tier), options.picture_folder.string());
  file_ = cache_folder() / "results" /
          digest({request, source.path().string(), fs::current_path().string(), host_identity()});
  key_ = digest({source.text(), toolkit.identity, course_state(course, exercise), machine_state()});
}

std::optional<Result> ResultCache::find() const {
  const std::string stored = read_if_present(file_);
  if (!stored.starts_with(key_)) return std::nullopt;
  std::optional<Result> result = result_from_bytes(std::string_view(stored).substr(key_.size()));
  if (!result || !are_unchanged(result->files)) return std::nullopt;
  result->reused = true;
  return result;
}

void ResultCache::forget() const {
  std::error_code absent;
  fs::remove(file_, absent);
}

void ResultCache::keep(const Result& result) const {
  if (result.files.empty() || may_differ_next_time(result, is_simulable_)) return;
  try {
    write_file(file_, key_ + to_bytes(result));
  } catch (const Error&) {
    return;  // a full disk only costs the next check its time
  }
}

}  // namespace pmpp
