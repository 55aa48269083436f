#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "cli/background_check.hpp"
#include "cli/command.hpp"
#include "cli/study_pages.hpp"
#include "cli/terminal.hpp"
#include "grader/course/stubs.hpp"
#include "grader/judge/result_cache.hpp"
#include "grader/report/busy_line.hpp"
#include "grader/report/result_page.hpp"
#include "grader/study/save_watcher.hpp"

namespace pmpp::cli {
namespace {

using study::SaveWatcher;
using study::State;

constexpr const char* key_help =
    "h hint  s show lesson  c chapter  l list  n next  p back  r recheck  q quit";

void write_raw(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

/// One run of `pmpp watch`. Its last line is a prompt, which is taken away to print above it.
class Sitting {
 public:
  Sitting(Study& study, std::vector<std::string> check_options, const Exercise& first)
      : study_(study), check_options_(std::move(check_options)), saves_(study), exercise_(&first) {}
  Sitting(const Sitting&) = delete;
  Sitting& operator=(const Sitting&) = delete;
  ~Sitting() { show_prompt(""); }

  void run() {
    go_to(*exercise_);
    while (!KeyMode::is_asked_to_end()) {
      show_prompt(check_ ? fmt::format("Checking {}, {} s", exercise_->id,
                                       static_cast<int>(check_->seconds()))
                         : key_help);
      const std::string keys = wait_for_keys();
      if (keys.find_first_of({'q', 'Q', end_of_input}) != std::string::npos) return;
      try {
        for (const char key : keys) act_on(std::tolower(static_cast<unsigned char>(key)));
        if (const Exercise* saved = saves_.look()) notice_save(*saved);
        if (check_ && check_->take_early_pass()) announce_pass();
        if (const std::optional<int> status = check_ ? check_->advance() : std::nullopt)
          finish_check(*status);
        keep_standby();
      } catch (const Error& error) {
        show_prompt("");
        warn(error);
      }
    }
  }

 private:
  std::string wait_for_keys() const {
    std::vector<pollfd> sources{{STDIN_FILENO, POLLIN, 0}};
    for (const int descriptor : check_ ? check_->descriptors() : std::vector<int>())
      sources.push_back({descriptor, POLLIN, 0});
    poll(sources.data(), sources.size(), SaveWatcher::interval_milliseconds);
    return sources.front().revents != 0 ? KeyMode::read_keys() : "";
  }

  void show_prompt(const std::string& prompt) {
    if (prompt != prompt_) redraw_line(STDOUT_FILENO, prompt);
    prompt_ = prompt;
  }

  void clear_screen() {
    show_prompt("");
    write_raw("\033[H\033[2J");
  }

  void act_on(int key) {
    const Course& course = study_.course();
    study_.refresh();
    if (key == 'r') return start_check(true);
    if (key == 'p' && exercise_ != course.exercises.data()) return go_to(*(exercise_ - 1));
    if (key == 'n') return go_to(following());
    if (std::string_view("hscl").find(key) == std::string_view::npos) return;

    // A hint goes below the report that it is about.
    key == 'h' ? show_prompt("") : clear_screen();
    Page page(stdout);
    if (key == 'h') print_hints(page, study_, *exercise_, false);
    if (key == 's') print_lesson(page, study_, *exercise_);
    if (key == 'c') {
      print_chapter_page(page, course,
                         *std::ranges::find(course.chapters, exercise_->chapter, &Chapter::number));
    }
    if (key == 'l') {
      print_list(page, study_, neighbours());
      put_tally(page.line(), study_, course.all());
      page.line("; `pmpp list` shows every chapter");
    }
    page.line();
  }

  const Exercise& following() const {
    const std::vector<Exercise>& all = study_.course().exercises;
    return exercise_ == &all.back() ? all.front() : *(exercise_ + 1);
  }

  // This chapter and the next, which fit on a screen.
  std::vector<const Exercise*> neighbours() const {
    std::vector<const Exercise*> exercises = study_.course().all();
    std::erase_if(exercises, [&](const Exercise* other) {
      return other->chapter != exercise_->chapter && other->chapter != exercise_->chapter + 1;
    });
    return exercises;
  }

  void focus(const Exercise& exercise) {
    check_.reset();
    keeps_screen_ = false;
    exercise_ = &exercise;
    saves_.focus(exercise);
  }

  void introduce(const Exercise& exercise, const char* lead) {
    focus(exercise);
    study_.make_current(exercise);
    Page page(stdout);
    put_tally(page, study_, study_.course().all());
    print_introduction(page.line().line().put(lead), study_, exercise);
    const bool opens = &exercise == exercises_of(study_.course(), exercise.chapter).front();
    page.paragraph(
        opens
            ? "Each save is checked. Press c for this chapter's opening page, and s for the lesson."
            : "Each save is checked. Press s for the whole lesson.");
    if (has_unseen_bug()) page.paragraph("A check shows what its bug does, and r starts one.");
    page.line();
  }

  bool has_unseen_bug() const {
    return has_planted_bug(*exercise_) && study_.state(*exercise_) == State::not_started;
  }

  void go_to(const Exercise& exercise) {
    clear_screen();
    introduce(exercise, "");
    const State state = study_.state(exercise);
    if (state == State::started || state == State::failing || state == State::edited) start_check();
    if (!has_unseen_bug()) return;
    start_check();
    keeps_screen_ = true;
  }

  // Saving another exercise goes there, unless it was only its stub that arrived.
  void notice_save(const Exercise& saved) {
    study_.refresh();
    if (&saved != exercise_ && study_.state(saved) == State::not_started) return;
    exercise_ = &saved;
    start_check();
  }

  std::unique_ptr<BackgroundCheck> new_check(bool fresh) const {
    std::vector<std::string> arguments = check_options_;
    if (fresh) arguments.emplace_back("--fresh");
    arguments.push_back(study_.file_of(*exercise_));
    return std::make_unique<BackgroundCheck>(arguments);
  }

  void keep_standby() {
    if (check_ || (standby_ && standby_exercise_ == exercise_)) return;
    standby_.reset();
    standby_exercise_ = exercise_;
    standby_state_ = course_state(study_.course(), *exercise_);
    standby_ = new_check(false);
  }

  void start_check(bool fresh = false) {
    focus(*exercise_);
    const bool serves = standby_ && !fresh && standby_exercise_ == exercise_ &&
                        standby_state_ == course_state(study_.course(), *exercise_) &&
                        !standby_->advance();
    if (!serves) standby_.reset();
    check_ = serves ? std::move(standby_) : new_check(fresh);
    check_->begin();
  }

  void announce_pass() {
    keeps_screen_ ? show_prompt("") : clear_screen();
    Page page(stdout);
    print_headline(
        page, {.exercise = exercise_->id, .title = exercise_->title, .verdict = Verdict::pass});
    page.line("  Its times follow.", Tone::faint).line();
  }

  void finish_check(int status) {
    keeps_screen_ ? show_prompt("") : clear_screen();
    write_raw(check_->printed() + '\n');
    check_.reset();
    study_.refresh();
    if (status == not_judged) {
      Page(stdout).line("This need not hold you up: press n for the next exercise.").line();
    } else if (status > not_judged) {
      Page(stdout).line("The check was ended by a signal. Press r to try again.").line();
    }
    if (status != 0) return;
    Page(stdout).put(exercise_->id + " passed.  ", Tone::good);
    if (const Exercise* next = study_.next_after(exercise_)) return introduce(*next, "Next: ");
    Page page(stdout);
    print_end(page.line(), study_);
    page.line();
  }

  Study& study_;
  std::vector<std::string> check_options_;
  SaveWatcher saves_;
  const Exercise* exercise_;
  std::unique_ptr<BackgroundCheck> check_;
  std::unique_ptr<BackgroundCheck> standby_;
  const Exercise* standby_exercise_ = nullptr;
  std::string standby_state_;  // of the course, when it was started
  bool keeps_screen_ = false;  // the running check's report goes below the introduction
  std::string prompt_;
};

class Watch final : public Command {
 public:
  Watch() {
    name = "watch";
    summary = "Check the current exercise on every save, and move on when it passes";
    examples =
        "  pmpp watch\n"
        "  pmpp watch ch05 --device sim";
    options = {{"exercise", &name_, "ID", "The exercise or chapter to begin with"},
               device_option(),
               gpu_option(),
               model_option(),
               {"--no-timing", &untimed_, "", "Give verdicts without speedup and Amdahl analysis"},
               course_option()};
  }

  int run() override {
    Study study = open_study({name_});
    study.require_workspace();
    const Exercise* first =
        name_.empty() ? study.current() : study.course().select({name_}).front();
    if (first == nullptr) {
      Page page(stdout);
      print_end(page, study);
      page.line("To work on one again, name it: pmpp watch ID");
      return 0;
    }
    constexpr const char* device_names[] = {"auto", "gpu", "sim"};
    std::vector<std::string> for_check{"--course", study.course().root, "--device",
                                       device_names[static_cast<int>(device())]};
    if (!model().empty()) for_check.insert(for_check.end(), {"--model", model()});
    if (untimed_) for_check.emplace_back("--no-timing");

    const KeyMode keys;
    Sitting(study, for_check, *first).run();
    return 0;
  }

 private:
  std::string name_;
  bool untimed_ = false;
};

}  // namespace

std::unique_ptr<Command> watch_command() {
  return std::make_unique<Watch>();
}

}  // namespace pmpp::cli
