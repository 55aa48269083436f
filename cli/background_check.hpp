#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/judge/check.hpp"
#include "grader/support/clock.hpp"
#include "grader/support/process.hpp"

namespace pmpp::cli {

/// `pmpp check` in a process of its own, so that it can be cancelled at any point. It prints to a
/// terminal of its own, as wide as ours, from which its report is collected. It gets ready, and
/// then waits for begin().
class BackgroundCheck {
 public:
  explicit BackgroundCheck(const std::vector<std::string>& arguments);
  BackgroundCheck(const BackgroundCheck&) = delete;
  BackgroundCheck& operator=(const BackgroundCheck&) = delete;
  /// Cancels it, and gives it a moment to end its compilers and workers.
  ~BackgroundCheck();

  /// The file has been saved.
  void begin();

  /// For poll(): these become ready when it prints or ends.
  std::vector<int> descriptors() const;
  /// Collects what it has printed. Gives its exit status once it has ended. Never blocks.
  std::optional<int> advance();

  /// True once, when the file has passed and is about to be timed.
  bool take_early_pass();

  const std::string& printed() const { return printed_; }
  double seconds() const { return clock_.seconds(); }

 private:
  Stopwatch clock_;
  Descriptor terminal_;
  Descriptor socket_;
  std::optional<Process> process_;
  std::string printed_;
};

/// The other side, if this process is a BackgroundCheck's.
void serve_watch(CheckOptions& options);

}  // namespace pmpp::cli
