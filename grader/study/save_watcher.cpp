#include "grader/study/save_watcher.hpp"

#include <sys/stat.h>

#include "grader/support/clock.hpp"

namespace pmpp::study {
namespace {

// For the other exercises, in each look: dozens of them on a local disk, and one on a slow drive.
constexpr double seconds_for_others = 50e-6;

}  // namespace

bool SaveWatcher::Watched::was_saved() {
  struct stat status{};
  // In the middle of a save, a file may be missing for a moment.
  if (stat(file.c_str(), &status) != 0) return false;
  const decltype(stamp) now{static_cast<long long>(status.st_ino),
                            status.st_size,
                            status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec,
                            status.st_ctim.tv_sec,
                            status.st_ctim.tv_nsec};
  return std::exchange(stamp, now) != now;
}

SaveWatcher::SaveWatcher(const Study& study) {
  for (const Exercise& exercise : study.course().exercises) {
    exercises_.push_back({&exercise, study.file_of(exercise)});
    exercises_.back().was_saved();
  }
}

void SaveWatcher::focus(const Exercise& exercise) {
  focused_ = &exercise - exercises_.front().exercise;
  exercises_[focused_].was_saved();
  headers_.clear();
  std::error_code absent;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(exercises_[focused_].file.parent_path(), absent)) {
    const fs::path extension = entry.path().extension();
    if (extension != ".h" && extension != ".hpp" && extension != ".cuh") continue;
    headers_.push_back({&exercise, entry.path()});
    headers_.back().was_saved();
  }
}

const Exercise* SaveWatcher::look() {
  bool saved = exercises_[focused_].was_saved();
  for (Watched& header : headers_) saved = header.was_saved() || saved;
  if (saved) return exercises_[focused_].exercise;

  const Stopwatch clock;
  for (std::size_t step = 0; step < exercises_.size(); ++step) {
    Watched& other = exercises_[turn_++ % exercises_.size()];
    if (other.was_saved()) return other.exercise;
    if (clock.seconds() > seconds_for_others) break;
  }
  return nullptr;
}

}  // namespace pmpp::study
