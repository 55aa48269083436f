#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grader/support/files.hpp"

namespace pmpp {

/// A program to start. No shell is involved, so arguments stay text.
struct Command {
  std::vector<std::string> arguments;            // the first is looked up on PATH
  fs::path folder;                               // empty: ours
  std::vector<std::string> environment;          // NAME=value, laid over our own
  std::vector<std::pair<int, int>> descriptors;  // our descriptor, and its number in the child
  /// True: the child uses our standard streams and gets Ctrl-C with us. False: it has its own
  /// process group, no input, and one pipe for both of its outputs.
  bool foreground = false;
  /// It starts the real program as a descendant, and exits with 128 + N if signal N ends that.
  bool wrapped = false;
};

struct ExitStatus {
  int code = 0;    // as a shell gives it: 128 + signal after a signal
  int signal = 0;  // 0 if it exited by itself
  bool succeeded() const { return code == 0; }
  /// As by the kernel when memory runs out, or by a cluster's scheduler.
  bool was_ended_from_outside() const;
};

/// A child process. It and its process group end, at the latest, with this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// The same, or that of a wrapped program.
  pid_t program_id() const;
  /// For poll(); -1 once the child has closed it.
  int output_descriptor() const { return output_.get(); }
  /// What the child has printed since the last call, up to a pipe's worth. Never blocks.
  std::string read_output();
  /// Private memory in RAM. Address space says nothing: CUDA reserves terabytes of it.
  std::uint64_t resident_bytes() const;

  bool has_ended() const;
  ExitStatus wait();
  /// Kills the child if it still runs. A child that had already ended keeps its own status.
  ExitStatus stop();

 private:
  pid_t id_ = 0;
  bool foreground_;
  bool wrapped_;
  Descriptor output_;
  std::optional<ExitStatus> status_;
};

struct Finished {
  ExitStatus status;
  std::string output;  // the first megabyte of both streams
  bool timed_out = false;
};

Finished run_command(const Command& command, double limit_seconds);

/// The first executable called `name` in a folder on PATH, as an absolute path.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace pmpp
