#pragma once

#include <functional>
#include <map>
#include <optional>

#include "grader/course/course.hpp"
#include "grader/judge/assessment.hpp"
#include "grader/judge/gpu_share.hpp"
#include "grader/judge/growth.hpp"
#include "grader/judge/result.hpp"
#include "grader/judge/waiver.hpp"
#include "grader/judge/wrong_output.hpp"
#include "grader/toolchain/exercise_module.hpp"

namespace pmpp {

/// What all parts of one check share.
struct Submission {
  const Toolkit& toolkit;
  const Exercise& exercise;
  const StudentSource& source;
  CaseStore& cases;
  std::uint64_t seed;
  double time_limit_seconds;
  std::vector<Waiver> waivers;
  std::optional<StartedWorker>* spare_worker = nullptr;  // if it holds one, that is used
  GpuShare* shared_gpu = nullptr;
};

/// The free GPU memory that a large case needs.
double gpu_bytes_for(const Case& planned);
/// Whether there is memory to work ahead on it, on the host and on a GPU with that much free.
bool fits_with_room_to_spare(const Case& planned, std::uint64_t free_gpu_bytes);

/// One module's way through the cases on one device, smallest first.
class Trial {
 public:
  /// The launches of a simulated call whose counts were taken.
  struct Counted {
    const Case* planned;
    std::vector<LaunchRecord> launches;
    std::vector<Operation> operations;  // if the exercise asks for overlap, or is a pipeline
    std::uint64_t host_visible_bytes = 0;
  };

  struct Outcome {
    std::vector<Finding> findings;
    std::optional<Error> obstacle;
    bool unloadable = false;  // the findings are about `solve` itself or an undefined function
    std::vector<CaseOutcome> cases;
    Printed printed;
    std::vector<Counted> counted;  // the counted case, and then perhaps the largest medium one

    bool is_clean() const { return !obstacle && !has_error(findings); }
  };

  Trial(const Submission& submission, DeviceKind device, ExerciseModule module,
        StartedWorker worker);

  /// Runs the cases up to this tier that have not had their turn, until one settles the verdict.
  void run_through(Tier last);
  /// For when others on the GPU have come or gone.
  void look_at_free_memory();
  /// After the last case: fails an answer that was computed on the host.
  void require_gpu_work();
  /// One more call of a case that has passed, on new data. Empty if it went wrong.
  std::optional<double> time_again(const Case& planned, bool compare = true);
  /// The same, with the time of each kernel and copy.
  std::optional<Schedule> trace(const Case& planned);
  /// Saves the pictures of an image exercise, after a pass or a wrong output, and names the files.
  std::vector<std::string> draw_pictures(const fs::path& folder);

  const Outcome& outcome() const { return outcome_; }
  const ExerciseModule& module() const { return module_; }
  /// Starts a new worker if the last one is gone. Null if the module cannot be loaded.
  Session* session();
  /// Ends the trial. Gives its GPU worker, if the module has left nothing behind in it.
  std::optional<StartedWorker> release_worker();

 private:
  struct Costs {
    Growth work;  // seconds on a GPU, instructions on the simulator
    Growth printing{1 << 12};
  };

  bool simulated() const { return device_ == DeviceKind::simulator; }
  bool is_counted(const Case& planned) const;
  Costs& costs_of(const Case& planned);
  std::string reason_to_skip(const Case& planned);
  CallPlan plan_call(const Case& planned, int repeat);
  std::optional<Attempt> attempt(const Case& planned, const CallPlan& plan);
  /// Takes in what the attempt shows, and says whether it was clean.
  bool judge(const Case& planned, const Attempt& attempt);
  void run_case(const Case& planned);
  void keep_wrong_call(const Case& planned, const Attempt& wrong);
  void investigate(const Case& planned, const Attempt& wrong);
  bool is_right_without_launches(const Case& planned);
  bool is_right_without_library(const Case& planned);
  void look_beyond_one_warp();
  void report_wrong_output();
  void add_finding(Finding finding, const Case* planned);

  Submission submission_;
  DeviceKind device_;
  ExerciseModule module_;
  std::optional<StartedWorker> first_worker_;
  std::uint64_t free_gpu_bytes_;
  int gpus_;       // 0 on the simulator
  int ranks_ = 0;  // that the case in hand needs, if the exercise has ranks
  std::optional<Session> session_;
  Random random_;
  std::optional<TemporaryFolder> scratch_;
  std::optional<SimulationSettings> simulation_;
  Costs common_costs_;
  std::map<std::string, Costs> large_costs_;  // by variant
  std::size_t next_case_ = 0;
  std::optional<WrongOutput>
      wrong_output_;  // waits for the other small cases before it is described
  std::vector<std::string> picture_results_;
  const Case* largest_passed_ = nullptr;
  worker::Activity largest_activity_;
  std::uint64_t most_host_visible_bytes_ = 0;  // of any call, since the memory may be kept
  Outcome outcome_;
};

}  // namespace pmpp
