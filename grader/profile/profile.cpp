#include "grader/profile/profile.hpp"

#include <algorithm>

#include "grader/course/own_problems.hpp"
#include "grader/estimate/gpu_model.hpp"
#include "grader/findings/counters.hpp"
#include "grader/judge/contestants.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr double profiled_call_seconds = 240;  // a profiler replays each kernel several times

void add(Counts& sum, const Counts& more) {
  for (const auto& [name, count] : more) sum[name] += count;
}

void add_lines(std::vector<LineCounts>& sums, const std::vector<LineCounts>& lines) {
  for (const LineCounts& line : lines) {
    const auto known = std::ranges::find_if(sums, [&](const LineCounts& sum) {
      return sum.where.line == line.where.line && sum.where.file == line.where.file;
    });
    add((known != sums.end() ? *known : sums.emplace_back(LineCounts{line.where})).counts,
        line.counts);
  }
}

template <class Item, class CountsOf>
void sort_by_cost(std::vector<Item>& items, CountsOf counts_of) {
  std::ranges::stable_sort(items, std::greater(),
                           [&](const Item& item) { return cost_of(std::invoke(counts_of, item)); });
}

std::vector<KernelProfile> sum_by_kernel(std::vector<LaunchRecord> launches) {
  sort_by_cost(launches, &LaunchRecord::counts);
  std::vector<KernelProfile> kernels;
  for (const LaunchRecord& launch : launches) {
    const auto known = std::ranges::find_if(kernels, [&](const KernelProfile& kernel) {
      return kernel.record.symbol == launch.symbol;
    });
    if (known == kernels.end()) {
      kernels.push_back({launch});
      continue;
    }
    add(known->record.counts, launch.counts);
    add_lines(known->record.lines, launch.lines);
    for (const auto& [name, counts] : launch.arguments) add(known->record.arguments[name], counts);
  }
  for (KernelProfile& kernel : kernels) sort_by_cost(kernel.record.lines, &LineCounts::counts);
  sort_by_cost(kernels,
               [](const KernelProfile& kernel) -> const Counts& { return kernel.record.counts; });
  return kernels;
}

// Symbols in an unnamed namespace hold a hash that differs between builds.
template <class Value>
const Value* find_kernel(const std::map<std::string, Value>& by_symbol,
                         const LaunchRecord& launch) {
  for (const auto& [symbol, value] : by_symbol) {
    if (demangle(symbol) == demangle(launch.symbol)) return &value;
  }
  return nullptr;
}

// Small sizes leave a GPU idle, and the largest take a profiler too long.
const Case& profiled_case(const std::vector<Case>& cases) {
  const auto large = std::ranges::find(cases, Tier::large, &Case::tier);
  return large != cases.end() ? *large : cases.back();
}

/// What a Submission refers to.
struct Setting {
  Setting(const Course& course, const Exercise& listed, const fs::path& file)
      : exercise(with_problem(course, listed)),
        source(file),
        cases(exercise.task, 0, course.golden_folder(*exercise.task.problem)),
        submission{toolkit, exercise, source, cases, 0, profiled_call_seconds} {}

  const Toolkit toolkit = find_toolkit();
  const Exercise exercise;
  const StudentSource source;
  CaseStore cases;
  const Submission submission;
};

void add_resources(const Submission& submission, const worker::Gpu& gpu, Profile& profile) {
  const ExerciseModule module =
      build_for_gpu(module_request(submission, submission.source), gpu.capability);
  const std::map<std::string, Resources> resources = read_resources(module.build.log);
  profile.gpu_name = gpu.name;
  for (KernelProfile& kernel : profile.kernels) {
    const LaunchRecord& launch = kernel.record;
    if (const Resources* found = find_kernel(resources, launch)) kernel.resources = *found;
    kernel.occupancy =
        occupancy_of({std::uint64_t{launch.block[0]} * launch.block[1] * launch.block[2],
                      kernel.resources.value_or(Resources{}).registers, launch.shared_bytes},
                     gpu);
  }
}

void add_nsight(const Course& course, const Submission& submission, Profile& profile) {
  try {
    const auto measured = run_nsight(
        submission.toolkit,
        {fs::read_symlink("/proc/self/exe"), "profile", submission.exercise.id, "--once",
         "--course", fs::absolute(course.root), "--file", fs::absolute(submission.source.path())});
    for (KernelProfile& kernel : profile.kernels) {
      if (const NsightFigures* found = find_kernel(measured, kernel.record)) kernel.nsight = *found;
    }
    profile.nsight_case = profiled_case(submission.cases.cases()).name;
  } catch (const Error& error) {
    profile.no_nsight = error;
  }
}

}  // namespace

double cost_of(const Counts& counts) {
  struct Weight {
    CounterName name;
    double cycles;
  };
  constexpr Weight weights[] = {{"warp_instructions", 0.25},
                                {"global_load_sectors", 1},
                                {"global_store_sectors", 1},
                                {"global_atomic_sectors", 4},
                                {"global_atomic_conflicts", 4},
                                {"shared_load_wavefronts", 1},
                                {"shared_store_wavefronts", 1},
                                {"shared_atomic_wavefronts", 2},
                                {"constant_load_replays", 1},
                                {"special_functions", 1.0 / 16},
                                {"local_loads", 1.0 / 32},
                                {"local_stores", 1.0 / 32},
                                {"texture_fetches", 1.0 / 4},
                                {"tensor_flops", 1.0 / 1024},
                                {"shuffles", 1}};
  double cost = 0;
  for (const auto& [name, weight] : weights) cost += weight * count_of(counts, name.counter.name);
  return cost;
}

Profile profile(const Course& course, const Exercise& exercise, const fs::path& file,
                const CheckOptions& options, bool with_nsight) {
  CheckOptions simulated = options;
  simulated.device = DeviceChoice::simulator;
  simulated.timed = false;
  Profile made{.checked = check(course, exercise, file, simulated)};
  if (made.checked.verdict == Verdict::not_started) {
    // Some stubs are right but slow, and their profile is where the student begins.
    simulated.judge_stub = true;
    Result stub = check(course, exercise, file, simulated);
    const auto is_wrong = [](const Finding& finding) {
      return finding.severity == Severity::error && finding.kind != "lesson";
    };
    if (std::ranges::none_of(stub.findings, is_wrong)) made.checked = std::move(stub);
  }
  made.kernels = sum_by_kernel(made.checked.kernels);
  if (made.kernels.empty()) return made;

  const Setting setting(course, exercise, file);
  worker::Gpu gpu;
  try {
    if (!options.model.empty())
      throw Error("--model names a GPU that is not here.", "Leave it out.");
    gpu = start_gpu_worker(setting.toolkit).gpu;
  } catch (const Error& error) {
    if (with_nsight)
      made.no_nsight =
          Error(std::string("Nsight Compute needs a GPU. ") + error.what(), error.remedy());
    gpu = find_gpu_model(options.model).gpu;
    made.gpu_is_model = true;
  }
  add_resources(setting.submission, gpu, made);
  if (!with_nsight || made.gpu_is_model) return made;
  if (exercise.task.split.empty()) {
    add_nsight(course, setting.submission, made);
  } else {
    made.no_nsight = Error("pmpp does not run Nsight Compute on several ranks.",
                           "The simulator's counts are those of rank 0.");
  }
  return made;
}

void call_once(const Course& course, const Exercise& exercise, const fs::path& file) {
  Setting setting(course, exercise, file);
  const Contestant gpu = enter_gpu(setting.submission);
  if (gpu.obstacle) throw Error(*gpu.obstacle);
  Session* session = gpu.trial ? gpu.trial->session() : nullptr;
  const PreparedCase& prepared = setting.cases.get(profiled_case(setting.cases.cases()));
  if (session == nullptr ||
      session->attempt(prepared, {.window = prepared.instance.first_window(), .compare = false})
          .ends_session()) {
    throw Error("This file does not run on the GPU.", "`pmpp check` says why.");
  }
}

}  // namespace pmpp
