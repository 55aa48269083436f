#pragma once

#include "grader/support/process.hpp"

namespace pmpp::worker {

/// A worker's process, be it pmpp's own child or a rank that mpirun started. The functions mean
/// what they do in Process, and likewise the worker ends with this object.
class WorkerProcess {
 public:
  virtual ~WorkerProcess() = default;

  virtual pid_t id() const = 0;
  virtual int output_descriptor() const = 0;
  virtual std::string read_output() = 0;
  virtual std::uint64_t resident_bytes() const = 0;
  virtual bool has_ended() = 0;
  virtual ExitStatus stop() = 0;
};

}  // namespace pmpp::worker
