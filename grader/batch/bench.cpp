#include "grader/batch/bench.hpp"

#include <fmt/core.h>

#include "grader/judge/check.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/exercise_module.hpp"

namespace pmpp::batch {
namespace {

Confinement choose_confinement(std::optional<Confinement> wanted) {
  for (const Confinement way :
       {Confinement::landlock, Confinement::bubblewrap, Confinement::none}) {
    const bool allowed = wanted ? way == *wanted : way != Confinement::none;
    if (allowed && is_available(way)) return way;
  }
  throw Error(wanted ? fmt::format("{} does not work on this machine.", name_of(*wanted))
                     : "Students' code cannot be confined: this kernel has no Landlock, and "
                       "bubblewrap is missing or may not make namespaces.",
              "Install bubblewrap, or use Linux 5.13 or later. On a machine that is thrown away "
              "afterwards, and holds nothing secret, --disposable does without a sandbox.");
}

std::vector<fs::path> compilers_of(const Toolkit& toolkit) {
  std::vector<fs::path> programs{toolkit.nvcc, toolkit.runtime};
  if (const auto host = find_program("g++")) programs.push_back(*host);
  const fs::path chosen = environment_value("NVCC_CCBIN");
  if (chosen.is_absolute()) programs.push_back(fs::is_directory(chosen) ? chosen / "g++" : chosen);
  return programs;
}

}  // namespace

Bench::Bench(const Plan& plan, std::optional<Confinement> confinement, int cores)
    : plan_(plan), cores_(cores) {
  const Toolkit toolkit = find_toolkit();
  policy_ = make_policy(choose_confinement(confinement), compilers_of(toolkit),
                        {plan.folder.root, plan.course.root, share_folder(), cache_folder(),
                         fs::temp_directory_path()});
  start_simulator_worker(toolkit);  // once, before many threads would each build its parts
  if (plan.assignment.device == DeviceKind::gpu) {
    find_gpus(toolkit);
  } else {
    stations_.emplace_back().toolkit = toolkit;
  }
}

void Bench::find_gpus(const Toolkit& toolkit) {
  constexpr std::size_t most_gpus = 64;
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::vector<std::string_view> listed = split(visible != nullptr ? visible : "", ',');
  for (std::size_t i = 0; i < most_gpus; ++i) {
    const std::string name = visible == nullptr  ? std::to_string(i)
                             : i < listed.size() ? std::string(listed[i])
                                                 : "";
    if (i > 0 && name.empty()) return;
    Toolkit own = toolkit;
    own.builds_at_once = &builds_;
    own.environment.push_back("CUDA_VISIBLE_DEVICES=" + name);
    try {
      stations_.emplace_back(own, start_gpu_worker(own).gpu);
    } catch (const Error& error) {
      if (i > 0) return;
      throw Error(
          fmt::format("These results are judged on a GPU, and none works. {}", error.what()),
          error.remedy());
    }
  }
}

// Those who wait for a GPU need no core, but they do need memory.
std::size_t Bench::seats() const {
  constexpr std::uint64_t host_bytes = 3e9;
  constexpr std::uint64_t gpu_bytes = 2e9;
  std::size_t room = 0;
  for (const Station& station : stations_) room += station.gpu.free_bytes / gpu_bytes;
  room = std::min(room, available_memory_bytes() / host_bytes);
  return std::max(std::clamp(room, cores_, cores_ * 3 / 2), stations());
}

Result Bench::check(const Part& part, const fs::path& file, Seat& seat, CaseStore& cases,
                    bool timed) {
  Station& at = stations_[seat.station];
  const bool on_gpu = plan_.assignment.device == DeviceKind::gpu;

  if (!seat.worker) seat.sandbox.emplace(policy_, seat.own_files);
  Toolkit toolkit = at.toolkit;
  toolkit.sandbox = &*seat.sandbox;
  CheckOptions options{.device = on_gpu ? DeviceChoice::gpu : DeviceChoice::simulator,
                       .seed = plan_.seed_of(part),
                       .time_limit_seconds = plan_.assignment.time_limit_seconds,
                       .timed = timed,
                       .judge_stub = true,
                       .cases = &cases};
  options.batch = {&toolkit, &at.share, &seat.worker, plan_.overrides.waivers(part.exercise())};
  try {
    return pmpp::check(plan_.course, part.exercise(), file, options);
  } catch (const UsageError& unreadable) {
    // A file that is too large, or in an encoding that nvcc cannot read, is the student's doing.
    return {.verdict = Verdict::compile_error,
            .seed = options.seed,
            .findings = {{.kind = "compile", .message = unreadable.what()}}};
  }
}

std::map<std::string, std::string> Bench::origin(const Item& item, std::size_t station) const {
  const Station& at = stations_[station];
  const int driver = at.gpu.driver_version;
  return {
      {"pmpp", PMPP_VERSION},
      {"file", item.match.files.front()},
      {"source_hash", item.source_hash},
      {"exercise_hash", plan_.exercise_hash(*item.part)},
      {"device", name_of(*plan_.assignment.device)},
      {"sandbox", name_of(policy_.confinement)},
      {"flags", module_flags(at.toolkit, at.gpu.capability)},
      {"nvcc", at.toolkit.version()},
      {"driver", driver == 0 ? "" : fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10)},
      {"gpu", at.gpu.name}};
}

}  // namespace pmpp::batch
