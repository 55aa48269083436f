#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "grader/study/workspace.hpp"
#include "grader/support/error.hpp"

// .pmpp/progress.json, which docs/workspace.md describes. Every later release must read it.
namespace pmpp::study {

struct Checked {
  std::string time;
  std::string verdict;
  std::string device;
  std::string source;  // the digest of the file's tokens

  bool operator==(const Checked&) const = default;
};

struct Speedup {
  std::string time;
  std::string source;
  std::string gpu;
  std::string size;  // the name of the case that was timed
  bool estimated = false;
  double seconds = 0;
  double factor = 0;  // over one CPU core

  bool operator==(const Speedup&) const = default;
};

struct Record {
  unsigned hints = 0;
  unsigned checks = 0;
  bool solution_seen = false;
  std::optional<Checked> last;
  std::optional<Checked> passed;  // the latest pass
  std::vector<Speedup> speedups;  // oldest first

  bool operator==(const Record&) const = default;
  /// A measurement outranks any estimate. Null if there is neither.
  const Speedup* best() const;
  /// The same code again keeps one entry, the better. The oldest go in time, but not the best.
  void add(const Speedup& speedup);
};

struct Progress {
  std::string current;  // the exercise that was last worked on
  std::map<std::string, Record> exercises;
};

/// Told of trouble that does not stop the command.
using Warn = std::function<void(const Error&)>;

/// A damaged file is set aside, and its spare copy takes its place.
Progress load_progress(const Workspace& workspace, const Warn& warn);

/// Applies `change` to the progress as it is on the disk now, and returns the outcome.
Progress change_progress(const Workspace& workspace, const Warn& warn,
                         const std::function<void(Progress&)>& change);

/// The record as it is stored.
nlohmann::json describe(const Record& record);

}  // namespace pmpp::study
