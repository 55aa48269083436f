#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/analysis/performance.hpp"
#include "grader/analysis/stages.hpp"
#include "grader/findings/launch_record.hpp"
#include "grader/findings/operation.hpp"
#include "grader/judge/lesson.hpp"
#include "grader/support/error.hpp"
#include "grader/support/file_states.hpp"

namespace pmpp {

enum class Verdict { pass, fail, compile_error, not_started, ungraded };
enum class DeviceKind { gpu, simulator };

/// As in JSON: "compile-error", "simulator".
const char* name_of(Verdict verdict);
const char* name_of(DeviceKind device);

struct CaseOutcome {
  enum class Status { passed, failed, not_run };
  Case planned;
  Status status = Status::not_run;
  std::string reason;  // why it was not run; empty after a failure
  int ranks = 0;       // that it ran on, if the exercise has ranks
};

/// What the student's code printed in one call of `solve`.
struct Printed {
  std::string case_name;
  std::string beginning;
  std::uint64_t bytes = 0;
};

/// Everything that one check found out. Every report is made from this alone.
struct Result {
  std::string exercise;
  std::string title;
  std::string file;
  std::string tokens;  // their digest, of the file as it was read
  std::string lesson_file;
  Verdict verdict = Verdict::ungraded;
  std::uint64_t seed = 0;

  DeviceKind device = DeviceKind::simulator;
  std::string gpu_name;
  std::optional<Error> no_gpu;        // why the simulator judged, when a GPU was wanted
  std::optional<Error> obstacle;      // why the verdict is `ungraded`
  std::optional<Error> not_examined;  // why the simulator could not look at a file that the GPU ran

  std::vector<Finding> findings;  // errors first
  std::vector<CaseOutcome> cases;
  Printed printed;
  std::string picture_folder;
  std::vector<std::string> pictures;  // the names of PNG files in it

  std::string counted_case;
  std::vector<LaunchRecord> kernels;
  std::vector<LessonMeasure> lesson;
  std::vector<Performance> performance;    // one for each kind of data that is timed
  std::vector<Performance> smaller_sizes;  // of the first kind, smallest first, if asked for
  std::string not_timed;                   // why a pass has no times
  std::optional<Schedule> timeline;
  std::optional<Stages> stages;  // of a pipeline whose outputs are right

  FileStates files;     // the headers that were read and the pictures; empty if that is unsure
  bool reused = false;  // from an earlier check
};

Verdict verdict_of(const Result& result);

/// 0 if all passed, 1 if any did not, else 3.
int exit_status(const std::vector<Result>& results);

}  // namespace pmpp
