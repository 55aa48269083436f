#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grader/judge/check.hpp"

// Commands describe their options as data, so that only main.cpp pays for compiling CLI11.
namespace pmpp::cli {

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

  bool json = false;
  std::vector<std::string>* passed_on = nullptr;  // if set, gets the words after `--`

 protected:
  Option json_option() { return {"--json", &json, "", "Print one JSON document instead"}; }
  Option course_option();
  Option device_option();
  Option seed_option();
  Option model_option();

  Course course() const { return open_course(course_folder_); }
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
};

/// Options that name one exercise's file: the student's, the solution, or any other.
struct FileChoice {
  bool solution = false;
  std::string file;

  Option solution_option() { return {"--solution", &solution, "", "Use the course's solution"}; }
  Option file_option() { return {"--file", &file, "FILE", "Use this file instead of the stub"}; }
  fs::path file_for(const Course& course, const Exercise& exercise) const;
};

/// Throws a UsageError if the name stands for several.
const Exercise& select_one(const Course& course, const std::string& name);

std::unique_ptr<Command> amdahl_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> course_record_command();
std::unique_ptr<Command> course_verify_command();
std::unique_ptr<Command> doctor_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> profile_command();
std::unique_ptr<Command> run_command();

}  // namespace pmpp::cli
