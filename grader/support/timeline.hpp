#pragma once

#include <string>
#include <string_view>

#include "grader/support/clock.hpp"

namespace pmpp {

/// With PMPP_TIMELINE set, says on standard error when this step began and how long it lasted.
class TimedStep {
 public:
  explicit TimedStep(std::string_view name, std::string_view detail = {});
  TimedStep(const TimedStep&) = delete;
  TimedStep& operator=(const TimedStep&) = delete;
  ~TimedStep();

 private:
  std::string name_;
  Stopwatch clock_;
};

}  // namespace pmpp
