#pragma once

#include <optional>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/judge/session.hpp"

namespace pmpp {

/// Whose fault one attempt's troubles are. Wrong values aside: wrong_output.hpp describes those.
struct Assessment {
  std::vector<Finding> findings;
  std::optional<Error> obstacle;  // the machine's or pmpp's fault
  std::string too_large;          // why this machine cannot run a case of this size
  bool wrong_output = false;      // and not merely because the run was cut short

  bool is_clean() const {
    return !has_error(findings) && !obstacle && too_large.empty() && !wrong_output;
  }
};

Assessment assess(const Attempt& attempt, const Instance& instance, const Task& task);

/// For a worker that stopped in the student's code.
Finding describe_stop(const worker::Stopped& stopped, const worker::Activity& activity,
                      const Task& task);

}  // namespace pmpp
