#pragma once

#include <array>
#include <optional>
#include <vector>

#include "grader/study/study.hpp"

namespace pmpp::study {

/// Notices saves by looking at the files. Unlike inotify, that also works on WSL2's Windows drives,
/// on network folders and in containers, and does not care whether the editor saves by renaming.
class SaveWatcher {
 public:
  /// How often to call look().
  static constexpr int interval_milliseconds = 25;

  explicit SaveWatcher(const Study& study);

  /// Its file, and the headers beside it, are looked at every time; the other exercises in turns.
  void focus(const Exercise& exercise);
  /// An exercise that has been saved since it was last looked at, or null.
  const Exercise* look();

 private:
  struct Watched {
    const Exercise* exercise;
    fs::path file;
    std::array<long long, 6> stamp{};

    bool was_saved();
  };

  std::vector<Watched> exercises_;
  std::vector<Watched> headers_;
  std::size_t focused_ = 0;
  std::size_t turn_ = 0;
};

}  // namespace pmpp::study
