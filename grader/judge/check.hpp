#pragma once

#include <functional>

#include "grader/course/course.hpp"
#include "grader/judge/machine.hpp"
#include "grader/judge/result.hpp"
#include "grader/judge/waiver.hpp"

namespace pmpp {

class CaseStore;
struct GpuShare;

/// What the checks of a whole class share.
struct BatchSetting {
  const Toolkit* toolkit = nullptr;
  GpuShare* gpu = nullptr;
  /// A pass leaves its GPU worker here, for the same student's next file.
  std::optional<StartedWorker>* spare_worker = nullptr;
  std::vector<Waiver> waivers;
};

/// Whether a result is kept, and given again while nothing changes.
enum class Reuse { none, keep, find_and_keep };

struct CheckOptions {
  DeviceChoice device = DeviceChoice::automatic;
  std::uint64_t seed = 0;
  double time_limit_seconds = 10;  // for one call of `solve`
  bool timed = true;               // whether a pass also gets its speedup
  bool judge_stub = false;         // instead of calling it not started
  std::string model;               // the GPU that times are estimated for, when there is none
  fs::path picture_folder;  // an image exercise gets a folder of PNG files in it; none if empty
  bool each_size = false;   // whether smaller sizes are timed too
  Tier last_tier = Tier::large;
  bool show_planted_bug = false;  // whether an untouched `fix-` stub gets its findings too
  Reuse reuse = Reuse::none;
  CaseStore* cases = nullptr;  // if several checks of the exercise share them
  std::optional<BatchSetting> batch;

  /// If set, the check gets ready first, and reads the file once this has said true. It waits for
  /// up to that many milliseconds, or with -1 for as long as it takes.
  std::function<bool(int)> wait_for_save;
  /// Called before a pass is timed. A timed call that goes wrong can still overturn it.
  std::function<void(const Result&)> on_pass;
  /// If set, the workers and cases are left here, so that a report need not wait for their end.
  std::shared_ptr<void>* remains = nullptr;
};

/// Judges one file. A fault of the machine or of the course gives `ungraded`; only a file that
/// cannot be read is thrown, as a UsageError.
Result check(const Course& course, const Exercise& exercise, const fs::path& file,
             const CheckOptions& options);

}  // namespace pmpp
