#include "grader/verify/answers.hpp"

#include <fmt/core.h>

#include <cctype>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

struct Squeezed {
  std::string text;
  std::vector<std::size_t> origins;
};

// Edits ignore spacing, so that reformatting a solution does not break them.
Squeezed squeeze(std::string_view text) {
  Squeezed squeezed;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) != 0) continue;
    squeezed.text += text[i];
    squeezed.origins.push_back(i);
  }
  return squeezed;
}

class Reader {
 public:
  Reader(const Course& course, const Exercise& exercise)
      : root_(course.root), solution_(read_file(course.solution_file(exercise))) {}

  void read_line(std::string_view line) {
    if (line.starts_with('+')) {
      if (removed_.empty()) throw Error("a + line must follow a - line");
      added_.append(adding_ ? "\n" : "").append(line.substr(std::min<std::size_t>(2, line.size())));
      adding_ = true;
      return;
    }
    if (adding_ || !line.starts_with('-')) apply_edit();
    if (line.starts_with('-')) {
      removed_ += line.substr(1);
    } else if (!line.empty() && !line.starts_with('#')) {
      const std::size_t colon = line.find(':');
      if (colon == std::string_view::npos)
        throw Error("expected `word: value`, or a line that starts with - or +");
      read_setting(line.substr(0, colon), std::string(trim(line.substr(colon + 1))));
    }
  }

  std::vector<SampleAnswer> finish() {
    apply_edit();
    return std::move(answers_);
  }

 private:
  SampleAnswer& current() {
    if (answers_.empty()) throw Error("start with `wrong: TITLE` or `right: TITLE`");
    return answers_.back();
  }

  void read_setting(std::string_view key, const std::string& value) {
    if (key == "wrong" || key == "right") {
      answers_.push_back({.title = value, .right = key == "right", .source = solution_});
    } else if (key == "file") {
      current().file = root_ / value;
      current().source = read_file(root_ / value);
    } else if (key == "expect") {
      const std::size_t space = std::min(value.find(' '), value.size());
      current().kind = value.substr(0, space);
      current().cause = trim(std::string_view(value).substr(space));
    } else if (key == "line") {
      current().line = value;
    } else if (key == "says") {
      current().says = value;
    } else if (key == "on" && (value == "gpu" || value == "simulator")) {
      current().only_on = value == "gpu" ? DeviceKind::gpu : DeviceKind::simulator;
    } else {
      throw Error(fmt::format("`{}: {}` means nothing here", key, value));
    }
  }

  void apply_edit() {
    if (removed_.empty()) return;
    std::string& source = current().source;
    const Squeezed whole = squeeze(source);
    const std::string part = squeeze(removed_).text;
    const std::size_t at = whole.text.find(part);
    if (at == std::string::npos || whole.text.find(part, at + 1) != std::string::npos) {
      throw Error(fmt::format("the text `{}` must occur exactly once, and occurs {}",
                              trim(removed_),
                              at == std::string::npos ? "nowhere" : "several times"));
    }
    const std::size_t first = whole.origins[at];
    source.replace(first, whole.origins[at + part.size() - 1] + 1 - first, added_);
    removed_.clear();
    added_.clear();
    adding_ = false;
  }

  fs::path root_;
  std::string solution_;
  std::vector<SampleAnswer> answers_;
  std::string removed_;
  std::string added_;
  bool adding_ = false;
};

}  // namespace

fs::path answers_file(const Course& course, const Exercise& exercise) {
  return course.root / "tests/course" / chapter_name(exercise.chapter) / (exercise.id + ".answers");
}

std::vector<SampleAnswer> read_answers(const Course& course, const Exercise& exercise) {
  const fs::path file = answers_file(course, exercise);
  const std::string text = read_file(file);
  Reader reader(course, exercise);
  int number = 0;
  try {
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      reader.read_line(trim(line));
    }
    return reader.finish();
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}, at or just before line {}: {}", display_path(file), number, error.what()));
  }
}

}  // namespace pmpp
