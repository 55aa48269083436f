#include "cli/command.hpp"

#include <random>

#include "grader/estimate/gpu_model.hpp"

namespace pmpp::cli {

Option Command::course_option() {
  return {"--course", &course_folder_, "DIR",
          "The folder with course.json (default: the nearest above this one, else pmpp's own)"};
}

Option Command::device_option() {
  return {"--device",
          &device_,
          "",
          "Where the code runs (default: auto, a GPU if one works)",
          {"auto", "gpu", "sim"}};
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

DeviceChoice Command::device() const {
  if (device_ == "gpu") return DeviceChoice::gpu;
  return device_ == "sim" ? DeviceChoice::simulator : DeviceChoice::automatic;
}

std::uint64_t Command::seed() const {
  return seed_ ? *seed_ : std::random_device()();
}

fs::path FileChoice::file_for(const Course& course, const Exercise& exercise) const {
  if (solution && !file.empty()) throw UsageError("Give --solution or --file, not both.");
  if (solution) return course.solution_file(exercise);
  return file.empty() ? course.student_file(exercise) : fs::path(file);
}

const Exercise& select_one(const Course& course, const std::string& name) {
  const std::vector<const Exercise*> chosen = course.select({name});
  if (chosen.size() > 1) throw UsageError("Name one exercise, such as " + chosen.front()->id + '.');
  return *chosen.front();
}

}  // namespace pmpp::cli
