#include "cli/command.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <random>

#include "grader/estimate/gpu_model.hpp"
#include "grader/report/page.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"

namespace pmpp::cli {
namespace {

// A job scheduler's CUDA_VISIBLE_DEVICES says which GPUs are ours, so `index` counts within it.
void show_only_gpu(std::uint64_t index) {
  static const bool was_set = std::getenv("CUDA_VISIBLE_DEVICES") != nullptr;
  static const std::string allowed = environment_value("CUDA_VISIBLE_DEVICES");
  const std::vector<std::string_view> gpus = split(allowed, ',');
  if (was_set && index >= gpus.size()) {
    throw UsageError(fmt::format("There is no GPU {}: CUDA_VISIBLE_DEVICES allows {}.", index,
                                 counted(gpus.size(), "GPU")),
                     "--gpu counts from 0 within that list.");
  }
  if (!was_set) setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 0);  // as nvidia-smi counts
  const std::string chosen = was_set ? std::string(gpus[index]) : std::to_string(index);
  setenv("CUDA_VISIBLE_DEVICES", chosen.c_str(), 1);
}

}  // namespace

Option Command::course_option() {
  return {"--course", &course_folder_, "DIR",
          "The folder with course.json (default: the workspace's, else pmpp's own)"};
}

Option Command::device_option() {
  return {"--device",
          &device_,
          "",
          "Where the code runs (default: auto, a GPU if one works)",
          {"auto", "gpu", "sim"}};
}

Option Command::gpu_option() {
  return {"--gpu", &gpu_, "N", "Use this GPU, counted from 0 as nvidia-smi does"};
}

Option Command::model_option() {
  return {"--model", &model_, "NAME",
          "The GPU to estimate for, without one: laptop (default) or h100"};
}

const std::string& Command::model() const {
  if (!model_.empty()) find_gpu_model(model_);
  return model_;
}

Option Command::seed_option() {
  return {"--seed", &seed_, "N", "Repeat an earlier run's random choices"};
}

Study Command::open_study(const std::vector<std::string>& names) const {
  return {course_folder_, names, warn};
}

void Command::choose_gpu() const {
  if (gpu_) show_only_gpu(*gpu_);
}

DeviceChoice Command::device() const {
  if (gpu_ && device_ == "sim") throw UsageError("Give --gpu or --device sim, not both.");
  choose_gpu();
  if (gpu_ || device_ == "gpu") return DeviceChoice::gpu;
  return device_ == "sim" ? DeviceChoice::simulator : DeviceChoice::automatic;
}

std::uint64_t Command::seed() const {
  return seed_ ? *seed_ : std::random_device()();
}

Target FileChoice::apply(const Course& course, Target target) const {
  if (solution && !file.empty()) throw UsageError("Give --solution or --file, not both.");
  if (solution) target.file = require_solution(course, *target.exercise);
  if (!file.empty()) target.file = file;
  return target;
}

fs::path require_solution(const Course& course, const Exercise& exercise) {
  fs::path file = course.solution_file(exercise);
  if (fs::exists(file)) return file;
  throw UsageError("This course comes without a solution to " + exercise.id + '.');
}

void warn(const Error& error) {
  Page(stderr).put("pmpp: ", Tone::warning).explain(error);
}

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {init_command,
                          watch_command,
                          status_command,
                          show_command,
                          check_command,
                          hint_command,
                          solution_command,
                          reset_command,
                          list_command,
                          progress_command,
                          report_command,
                          submit_command,
                          run_command,
                          profile_command,
                          amdahl_command,
                          doctor_command,
                          completion_command,
                          grade_command,
                          course_new_command,
                          course_record_command,
                          course_verify_command,
                          course_package_command,
                          course_autograde_command,
                          complete_command,
                          manual_command}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace pmpp::cli
