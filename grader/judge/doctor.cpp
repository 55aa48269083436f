#include "grader/judge/doctor.hpp"

#include <fmt/core.h>

#include "grader/cases/case_store.hpp"
#include "grader/course/course.hpp"
#include "grader/judge/contestants.hpp"
#include "grader/problems/registry.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/libraries.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

using Health = Diagnosis::Health;

constexpr const char* known_good_source = R"(
__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}
extern "C" void solve(const float* a, const float* b, float* c, int n) {
  add<<<(n + 127) / 128, 128>>>(a, b, c, n);
}
)";

class Examination {
 public:
  /// `step` returns what it found, or throws an Error. True if it went well.
  template <class Step>
  bool test(const char* subject, Health if_failed, const Step& step) {
    try {
      const std::string detail = step();
      diagnoses.push_back({subject, Health::ok, detail});
      return true;
    } catch (const Error& error) {
      diagnoses.push_back({subject, if_failed, error.what(), error.remedy()});
      return false;
    }
  }

  std::vector<Diagnosis> diagnoses;
};

std::string examine_course(const fs::path& folder) {
  const Course course = open_course(folder);
  for (const Exercise& exercise : course.exercises) {
    const CaseStore reads_golden_files(exercise.task, 0,
                                       course.golden_folder(*exercise.task.problem));
  }
  return fmt::format("{} in {}", counted(course.exercises.size(), "exercise"),
                     course.root.string());
}

// The same way that a student's file goes.
std::string examine_simulator(const Toolkit& toolkit, const fs::path& scratch) {
  write_file(scratch / "known-good.cu", known_good_source);
  const StudentSource source(scratch / "known-good.cu");
  const Problem& problem = all_problems().at("vector-add");
  const Exercise exercise{.task = {&problem, problem.describe()}};
  CaseStore cases(exercise.task, 0, Course{}.golden_folder(problem));
  const Contestant contestant = enter_simulator({toolkit, exercise, source, cases, 0, 10});
  if (contestant.obstacle) throw Error(*contestant.obstacle);
  if (contestant.failed_build) throw explain_setup_failure(contestant.failed_build->log);
  const Trial::Outcome& outcome = contestant.trial->outcome();
  if (outcome.obstacle) throw Error(*outcome.obstacle);
  if (has_error(outcome.findings)) throw explain_setup_failure(outcome.findings.front().message);
  return "ran a known-good kernel";
}

void examine_gpu(const Toolkit& toolkit, Examination& examination) {
  StartedWorker started;
  const worker::Gpu& gpu = started.gpu;
  const bool works = examination.test("GPU", Health::note, [&] {
    started = start_gpu_worker(toolkit);
    return fmt::format(
        "{} ran a known-good kernel (compute capability {:.1f}, driver for CUDA {}.{})", gpu.name,
        gpu.capability / 10.0, gpu.driver_version / 1000, gpu.driver_version % 1000 / 10);
  });
  if (!works) {
    examination.diagnoses.back().detail += " Checks use the simulator instead.";
    return;
  }
  examination.test("GPU memory", Health::note, [&] {
    if (gpu.free_bytes < (std::uint64_t{1} << 30)) throw explain_setup_failure("out of memory");
    return fmt::format("{} of {} free", format_bytes(gpu.free_bytes),
                       format_bytes(gpu.memory_bytes));
  });
  examination.test("GPU speed", Health::note, [&] {
    const worker::Ceilings ceilings = ceilings_of(started);
    return fmt::format("copies at {} GB/s, computes at {} GFLOP/s",
                       format_figure(ceilings.bytes_per_second / 1e9),
                       format_figure(ceilings.flops_per_second / 1e9));
  });
  if (gpu.has_watchdog) {
    examination.diagnoses.push_back(
        {"watchdog", Health::note,
         explain_setup_failure("launch timed out and was terminated").what(),
         "pmpp chooses sizes that stay well clear of it."});
  }
}

// NVIDIA's own tools are optional, so one that is missing is not mentioned.
void examine_tools(const Toolkit& toolkit, const fs::path& scratch, Examination& examination) {
  const std::vector<std::vector<std::string>> tools = {
      {"compute-sanitizer"}, {"ncu", "--clock-control=none", "--metrics=sm__cycles_elapsed.max"}};
  for (std::vector<std::string> arguments : tools) {
    const std::string name = arguments.front();
    const fs::path beside_nvcc = toolkit.nvcc.parent_path() / name;
    const std::optional<fs::path> tool = fs::exists(beside_nvcc) ? beside_nvcc : find_program(name);
    if (!tool) continue;
    examination.test(name.c_str(), Health::note, [&] {
      const Build program = build(
          toolkit, {.files = {{"main.cu",
                               "__global__ void idle() {}\nint main() { idle<<<1, 1>>>(); return "
                               "cudaDeviceSynchronize(); }\n"}},
                    .commands = {{"main.cu", "-o", "main",
                                  toolkit.code_for(*last_seen_capability(toolkit))}},
                    .outputs = {"main"}});
      if (!program.succeeded) throw explain_setup_failure(program.log);
      arguments.front() = *tool;
      arguments.push_back(program.folder / "main");
      const Finished run = run_command({arguments, scratch}, 60);
      if (const auto fault = recognise_setup_fault(run.output)) throw Error(*fault);
      if (!run.status.succeeded())
        throw Error(std::string(trim(run.output.substr(0, 300))), "Checks do not need it.");
      return "works";
    });
  }
}

void examine_libraries(const Toolkit& toolkit, Examination& examination) {
  struct Wanted {
    const char* subject;
    const char* without;
  };
  for (const auto [subject, without] :
       {Wanted{"MPI", "Exercises with several ranks need it."},
        Wanted{"NCCL", "Its exercise is judged on the simulator instead."},
        Wanted{"NVSHMEM", "Its exercise needs it, and a GPU."},
        Wanted{"cuDNN", "Some capstones are timed against it."}}) {
    const bool works = examination.test(subject, Health::note, [&, name = lower_case(subject)] {
      const OptionalLibrary library = find_library(toolkit, name);
      if (library.launcher.empty())
        return fmt::format("{} in {}", library.title, library.file.parent_path().string());
      start_ranks(toolkit, 2, true);
      return fmt::format("{} at {} started 2 ranks", library.title, library.launcher.string());
    });
    if (!works) examination.diagnoses.back().detail += fmt::format(" {}", without);
  }
}

}  // namespace

std::vector<Diagnosis> examine_machine(const fs::path& course_folder) {
  Examination examination;
  examination.test("course", Health::broken, [&] { return examine_course(course_folder); });
  std::optional<TemporaryFolder> scratch;
  Toolkit toolkit;
  const bool compiles = examination.test("cache", Health::broken, [&] {
    return scratch.emplace(cache_folder()).path().parent_path().string();
  }) && examination.test("nvcc", Health::broken, [&] {
    toolkit = find_toolkit();
    build_support_kernels(toolkit, 80);
    return fmt::format("CUDA {} at {} compiled a known-good kernel", toolkit.version(),
                       toolkit.nvcc.string());
  });
  if (!compiles) return examination.diagnoses;
  examination.test("simulator", Health::broken,
                   [&] { return examine_simulator(toolkit, scratch->path()); });
  examine_gpu(toolkit, examination);
  if (last_seen_capability(toolkit)) examine_tools(toolkit, scratch->path(), examination);
  examine_libraries(toolkit, examination);
  return examination.diagnoses;
}

bool can_judge(const std::vector<Diagnosis>& diagnoses) {
  return std::ranges::count(diagnoses, Health::broken, &Diagnosis::health) == 0;
}

}  // namespace pmpp
