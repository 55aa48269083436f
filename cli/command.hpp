#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grader/study/study.hpp"

// Commands describe their options as data, so that only main.cpp pays for compiling CLI11.
namespace pmpp::cli {

using study::Study;
using study::Target;

// Exit statuses.
inline constexpr int wrong_usage = 2;
inline constexpr int not_judged = 3;

struct Option {
  std::string name;  // "--flag", "-I", or a bare word for a positional argument
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<double>*,
               std::optional<std::uint64_t>*>
      target;
  std::string value_name;
  std::string help;
  std::vector<std::string> choices;
};

class Command {
 public:
  virtual ~Command() = default;
  /// Returns the exit status, or throws an Error.
  virtual int run() = 0;

  std::string name;  // "check", or "course verify" for one below another
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  bool hidden = false;  // from the help, the manual and completion

  bool json = false;
  std::vector<std::string>* passed_on = nullptr;  // if set, gets the words after `--`

 protected:
  Option json_option() { return {"--json", &json, "", "Print one JSON document instead"}; }
  Option course_option();
  Option device_option();
  Option gpu_option();
  Option seed_option();
  Option model_option();

  Course course() const { return open_course(course_folder_); }
  /// A path among `names` leads to its own workspace.
  Study open_study(const std::vector<std::string>& names = {}) const;
  /// With --gpu, hides the other GPUs from all that pmpp starts. device() calls it.
  void choose_gpu() const;
  DeviceChoice device() const;
  /// The one given, or else a fresh one.
  std::uint64_t seed() const;

  /// Throws a UsageError if data/gpus.json has no such GPU.
  const std::string& model() const;

  std::string course_folder_;
  std::optional<std::uint64_t> seed_;

 private:
  std::string device_;
  std::string model_;
  std::optional<std::uint64_t> gpu_;
};

/// Options that name one exercise's file: the student's, the solution, or any other.
struct FileChoice {
  bool solution = false;
  std::string file;

  Option solution_option() { return {"--solution", &solution, "", "Use the course's solution"}; }
  Option file_option() { return {"--file", &file, "FILE", "Use this file instead of the stub"}; }
  Target apply(const Course& course, Target target) const;
};

/// Throws a UsageError in a copy of the course that has none.
fs::path require_solution(const Course& course, const Exercise& exercise);

/// Prints trouble that does not stop the command.
void warn(const Error& error);

/// In the order of the help.
std::vector<std::unique_ptr<Command>> all_commands();

std::unique_ptr<Command> amdahl_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> complete_command();
std::unique_ptr<Command> completion_command();
std::unique_ptr<Command> course_autograde_command();
std::unique_ptr<Command> course_new_command();
std::unique_ptr<Command> course_package_command();
std::unique_ptr<Command> course_record_command();
std::unique_ptr<Command> course_verify_command();
std::unique_ptr<Command> doctor_command();
std::unique_ptr<Command> grade_command();
std::unique_ptr<Command> hint_command();
std::unique_ptr<Command> init_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> manual_command();
std::unique_ptr<Command> profile_command();
std::unique_ptr<Command> progress_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> reset_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> show_command();
std::unique_ptr<Command> solution_command();
std::unique_ptr<Command> status_command();
std::unique_ptr<Command> submit_command();
std::unique_ptr<Command> watch_command();

}  // namespace pmpp::cli
