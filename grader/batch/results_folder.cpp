#include "grader/batch/results_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <nlohmann/json.hpp>
#include <random>

#include "grader/batch/overrides.hpp"
#include "grader/findings/json.hpp"
#include "grader/intake/entries.hpp"
#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

constexpr int class_format = 1;
constexpr const char* class_file_name = "class.json";
// Exists from the first change that a download makes until class.json describes them all.
constexpr const char* replaced_folder_name = ".replaced";

void read_class(const nlohmann::json& json, ResultsFolder& folder) {
  if (json.at("format") > class_format)
    throw Error(display_path(folder.root) + " was written by a newer pmpp.", "Update pmpp.");
  folder.seed = json.at("seed");
  if (json.contains("device"))
    folder.device = json.at("device") == "gpu" ? DeviceKind::gpu : DeviceKind::simulator;
  for (const nlohmann::json& one : json.at("students")) {
    folder.students.push_back({one.at("id"), one.at("aliases"), one.at("attempts"),
                               one.at("marked_late"), one.at("refusal")});
  }
  for (const auto& [student, scores] : json.at("reported").items()) {
    for (const auto& [exercise, score] : scores.items())
      folder.reported[student][exercise] =
          score.is_null() ? std::optional<double>() : score.get<double>();
  }
}

bool holds_other_files(const fs::path& folder) {
  if (!fs::is_directory(folder)) return fs::exists(folder);
  return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return !name.starts_with('.') && !name.starts_with(class_file_name);
  });
}

std::map<fs::path, std::string> contents_of(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry);
  }
  return files;
}

// A cluster's tasks may be reading `stored`, so it goes whole, and only if it differs.
void replace_folder(const fs::path& stored, const fs::path& arrived, const fs::path& replaced) {
  if (fs::exists(stored)) {
    if (contents_of(stored) == contents_of(arrived)) return;
    fs::remove_all(replaced);
    fs::rename(stored, replaced);
  }
  fs::rename(arrived, stored);
}

}  // namespace

std::string fresh_seed() {
  std::random_device entropy;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

ResultsFolder::ResultsFolder(const fs::path& folder)
    : root(fs::weakly_canonical(fs::absolute(folder))), submissions(root / "submissions") {
  const fs::path file = root / class_file_name;
  if (!fs::exists(file)) {
    if (holds_other_files(root)) {
      throw UsageError(display_path(root) + " holds other files than pmpp's results.",
                       "Give --out a new or empty folder.");
    }
    seed = fresh_seed();
    return;
  }
  try {
    read_class(nlohmann::json::parse(read_file(file)), *this);
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is damaged: {}", display_path(file), error.what()),
                "Restore it, or grade into a new folder and copy overrides.csv there.");
  }
}

fs::path ResultsFolder::record_file(const Student& student, const std::string& exercise) const {
  return root / "records" / student.id / (exercise + ".json");
}

Descriptor ResultsFolder::claim() {
  if (fs::create_directories(root)) fs::permissions(root, fs::perms::owner_all);
  Descriptor lock(open((root / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock) throw_errno("write in " + display_path(root));
  // Some clusters' file systems have no locks, which is no reason to refuse.
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error("Another pmpp is grading into " + display_path(root) + '.', "Wait for it to end.");
  *this = ResultsFolder(root);
  save();
  if (!fs::exists(overrides_file())) write_file(overrides_file(), empty_overrides);
  return lock;
}

Intake ResultsFolder::take_download(const fs::path& download, const fs::path& skipped) {
  const fs::path arriving = root / ".arriving";
  fs::remove_all(arriving);
  Intake intake = take_in(download, arriving, skipped);
  std::map<std::string, Student> merged;
  std::map<std::string, std::string> known_ids;
  for (const Student& student : students) {
    merged[student.id] = student;
    if (!student.aliases.empty()) known_ids[student.aliases.front()] = student.id;
  }
  const fs::path replaced = root / replaced_folder_name;
  fs::create_directories(replaced);
  fs::create_directories(submissions);
  for (Student student : intake.students) {
    const fs::path files = arriving / student.id;
    // A name can change between downloads, or turn out to be another student's.
    if (!student.aliases.empty() && known_ids.contains(student.aliases.front())) {
      student.id = known_ids.at(student.aliases.front());
    } else if (!student.aliases.empty() && merged.contains(student.id) &&
               !merged.at(student.id).aliases.empty()) {
      student.id = readable_name(replace_all(student.aliases.front(), "/", "%2F"));
    }
    replace_folder(files_of(student), files, replaced / student.id);
    merged[student.id] = student;
  }
  fs::remove_all(arriving);
  students.clear();
  for (auto& [id, student] : merged) students.push_back(std::move(student));
  save();
  fs::remove_all(replaced);
  return intake;
}

void ResultsFolder::require_whole_download() const {
  if (!fs::exists(root / replaced_folder_name)) return;
  throw UsageError(
      "An earlier run was interrupted while it stored a download in " + display_path(root) + '.',
      "Name that download again, as in `pmpp grade submissions.zip --out results`.");
}

void ResultsFolder::use_copy_of_submissions(const fs::path& folder) {
  for (const Student& student : students)
    fs::copy(files_of(student), folder / student.id, fs::copy_options::recursive);
  submissions = folder;
}

void ResultsFolder::save() const {
  nlohmann::json json{{"format", class_format},
                      {"seed", seed},
                      {"students", nlohmann::json::array()},
                      {"reported", nlohmann::json::object()}};
  if (device) json["device"] = name_of(*device);
  for (const Student& student : students) {
    json["students"].push_back({{"id", student.id},
                                {"aliases", student.aliases},
                                {"attempts", student.attempts},
                                {"marked_late", student.marked_late},
                                {"refusal", student.refusal}});
  }
  for (const auto& [student, scores] : reported) {
    for (const auto& [exercise, score] : scores)
      json["reported"][student][exercise] = score ? nlohmann::json(*score) : nlohmann::json();
  }
  write_file(root / class_file_name, dump(json, 1) + '\n');
}

}  // namespace pmpp::batch
