#include "grader/analysis/cpu_baseline.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "grader/analysis/measurement_cache.hpp"
#include "grader/support/clock.hpp"
#include "grader/support/error.hpp"
#include "grader/support/host.hpp"
#include "grader/toolchain/problem_library.hpp"

namespace pmpp {
namespace {

constexpr double longest_run_seconds = 0.5;
constexpr double repeating_seconds = 0.15;

struct Timed {
  double seconds;  // for the whole job
  double share;
};

// Grows the slice until it is the whole job or long enough to scale up, then takes the best run.
Timed time_computation(CpuApplication& application, int threads) {
  CpuRun probe(threads, 1.0 / 256);
  const double whole_seconds = application.compute(probe) / probe.share();
  // A job that cannot be sliced has just run whole.
  if (probe.share() == 1 && whole_seconds > repeating_seconds) return {whole_seconds, 1};
  const double share = whole_seconds <= longest_run_seconds ? 1 : 0.2 / whole_seconds;

  Timed best{INFINITY, share};
  const Stopwatch clock;
  for (int repeat = 0; repeat < 3 && clock.seconds() < repeating_seconds; ++repeat) {
    CpuRun run(threads, share);
    const double seconds = application.compute(run);
    best = {std::min(best.seconds, seconds / run.share()), run.share()};
  }
  return best;
}

template <class Transfer>
void transfer_all(std::size_t bytes, Transfer transfer) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = transfer(done, bytes - done);
    if (count <= 0) throw_errno("run the CPU baseline");
    done += count;
  }
}

}  // namespace

CpuApplication::CpuApplication(const Task& task, const Instance& instance)
    : task_(task), instance_(instance), arguments_(instance.view(instance.first_window())) {}

double CpuApplication::load() {
  const Stopwatch clock;
  for (std::size_t i = 0; i < instance_.arguments().size(); ++i) {
    const ArgumentData& argument = instance_.arguments()[i];
    std::byte* buffer = buffers_.emplace_back(new std::byte[argument.bytes()]).get();
    if (argument.is_compared()) arguments_.entries[i].after = buffer;
    if (!argument.is_filled()) continue;
    if (!argument.is_compared()) arguments_.entries[i].before = buffer;
    transfer_all(argument.bytes(), [&](std::size_t offset, std::size_t bytes) {
      return pread(argument.contents.descriptor(), buffer + offset, bytes, offset);
    });
  }
  return clock.seconds();
}

double CpuApplication::compute(CpuRun& run) {
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    const ArgumentData& argument = instance_.arguments()[i];
    if (!argument.is_filled()) {
      std::memset(buffers_[i].get(), 0, argument.bytes());
    } else if (argument.is_compared()) {
      std::memcpy(buffers_[i].get(), argument.contents.data(), argument.bytes());
    }
  }
  const Stopwatch clock;
  task_.problem->run_on_cpu(arguments_, run);
  return clock.seconds();
}

double CpuApplication::store() const {
  const Descriptor file(memfd_create("result", MFD_CLOEXEC));
  const Stopwatch clock;
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    if (!instance_.arguments()[i].is_compared()) continue;
    transfer_all(instance_.arguments()[i].bytes(), [&](std::size_t offset, std::size_t bytes) {
      return write(file.get(), buffers_[i].get() + offset, bytes);
    });
  }
  return clock.seconds();
}

std::vector<void*> CpuApplication::results() const {
  std::vector<void*> pointers;
  pointers.reserve(arguments_.entries.size());
  for (const Arguments::Entry& entry : arguments_.entries) pointers.push_back(entry.after);
  return pointers;
}

CpuBaseline cpu_baseline(CaseStore& cases, const Case& planned) {
  const int cores = usable_cores();
  const Problem& problem = *cases.task().problem;
  const auto measure = [&] {
    CpuApplication application(cases.task(), cases.get(planned).instance);
    const double loading = application.load();
    const Timed one = time_computation(application, 1);
    const Timed all = time_computation(application, cores);
    // A job too small to share out is best left on one core.
    return std::vector{loading + application.store(), one.seconds, one.share,
                       std::min(all.seconds, one.seconds)};
  };
  // No verdict or score rests on these figures.
  const std::vector<double> figures =
      measure_once("cpu " + problem.name + build_name(problem) + ' ' + planned.name, 4, measure,
                   WhenBusy::keep_for_a_while);
  return {figures[0], figures[1], figures[2], figures[3], cores};
}

}  // namespace pmpp
