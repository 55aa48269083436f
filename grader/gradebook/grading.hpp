#pragma once

#include "grader/batch/slurm.hpp"
#include "grader/judge/machine.hpp"

// `pmpp grade`, from the download to the gradebook.
namespace pmpp::gradebook {

struct Request {
  fs::path download;  // empty: grade what `out` holds already
  fs::path out;
  fs::path assignment;  // empty: the one that `out` was last graded with, if any
  fs::path roster;
  std::string column;
  DeviceChoice device = DeviceChoice::automatic;
  batch::JudgingOptions judging;
  std::optional<batch::SlurmOptions> slurm;
  bool dry_run = false;
};

struct Outcome {
  struct Line {
    std::string student;
    std::string exercise;
    std::string status;
    std::string detail;
  };
  struct Change {
    std::string student;
    std::string exercise;
    std::optional<double> before;
    std::optional<double> after;
  };

  std::string layout;
  std::optional<DeviceKind> device;
  std::size_t students = 0;
  std::vector<std::string> exercises;
  std::size_t to_check = 0;
  std::map<std::string, std::size_t> statuses;
  std::vector<Line> open;       // without a score; in a dry run, whatever has no file to check
  std::vector<Change> changes;  // since the last run, drops first
  std::vector<std::string> notes;
};

Outcome grade(const Course& course, const Request& request);

/// One task of a Slurm array.
void grade_task(const Course& course, const Request& request, std::size_t task);

/// `stored` is the verdict on record, if one still holds.
void replay(const Course& course, const Request& request, const std::string& student,
            const std::function<void(const Result&, std::optional<Verdict> stored)>& on_result);

}  // namespace pmpp::gradebook
