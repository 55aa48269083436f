#pragma once

#include <mutex>

#include "grader/course/course.hpp"
#include "grader/judge/machine.hpp"
#include "grader/judge/result.hpp"
#include "grader/judge/waiver.hpp"

namespace pmpp {

class CaseStore;

/// What the checks of a whole class share.
struct BatchSetting {
  const Toolkit* toolkit = nullptr;
  CaseStore* cases = nullptr;
  std::mutex* gpu_turn = nullptr;  // so that one student's kernels never slow another's
  std::vector<Waiver> waivers;
};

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
  std::optional<BatchSetting> batch;
};

/// Judges one file. A fault of the machine or of the course gives `ungraded`; only a file that
/// cannot be read is thrown, as a UsageError.
Result check(const Course& course, const Exercise& exercise, const fs::path& file,
             const CheckOptions& options);

}  // namespace pmpp
