#include "grader/authoring/scaffold.hpp"

#include <fmt/core.h>

#include "grader/authoring/bundle.hpp"
#include "grader/authoring/course_text.hpp"
#include "grader/course/course_file.hpp"
#include "grader/course/own_problems.hpp"
#include "grader/course/record.hpp"
#include "grader/course/stubs.hpp"
#include "grader/study/originals.hpp"
#include "grader/study/storage.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/verify/answers.hpp"

namespace pmpp::authoring {
namespace {

struct Model {
  Course course;
  Exercise exercise;
};

int chapter_of(const std::string& id) {
  const int chapter = id.starts_with("ch") ? leading_number(id.substr(2, 3)) : 0;
  const std::string prefix = chapter_name(chapter) + '-';
  if (is_plain_name(id) && id.starts_with(prefix) && id != prefix && id.size() <= 100)
    return chapter;
  throw UsageError(fmt::format("\"{}\" cannot be an exercise's id.", id),
                   "An id is a chapter and a name in small letters, digits and hyphens, such as "
                   "ch01-saxpy.");
}

fs::path choose_root(const fs::path& given) {
  if (given.empty()) {
    const std::optional<study::Workspace> around = study::find_workspace(fs::current_path());
    if (around && around->in_place) return around->root;
    throw UsageError("This folder is in no course.",
                     "Name yours, or the folder for a new one, with --course DIR.");
  }
  if (fs::exists(given) && !fs::is_directory(given))
    throw UsageError(given.string() + " is a file, and a course is a folder.");
  return full_path(given);
}

bool has_second_answer(const Course& course, const Exercise& exercise) {
  return std::ranges::any_of(read_answers(course, exercise), [](const SampleAnswer& answer) {
    return answer.right && answer.file;
  });
}

// The first rung that the simulator can judge and that brings all which `verify` asks for.
std::optional<Model> model_on(const Course& course, const std::string& problem) {
  std::vector<const Exercise*> rungs = course.all();
  std::erase_if(rungs, [&](const Exercise* rung) {
    return rung->task.problem->name != problem || !fs::exists(answers_file(course, *rung));
  });
  if (rungs.empty()) return std::nullopt;
  return Model{course, *std::ranges::min(rungs, {}, [&](const Exercise* rung) {
                 return std::pair(!rung->libraries.empty(), !has_second_answer(course, *rung));
               })};
}

void require_problem(const Course& own, const std::string& name) {
  const std::vector<std::string> names = problem_names(own.root);
  if (std::ranges::count(names, name) > 0) return;
  const std::string meant = nearest(name, names);
  throw UsageError(
      fmt::format("There is no problem called \"{}\".", name),
      (meant.empty() ? "There are: " + join(names, ", ") + '.' : "Did you mean " + meant + '?') +
          " --new-problem starts one of your own.");
}

Model starter(const Course& own, const std::string& name) {
  if (!is_plain_name(name) || name.size() > 100)
    throw UsageError("A problem's name holds only small letters, digits and hyphens.");
  if (std::ranges::count(problem_names(own.root), name) > 0) {
    throw UsageError(fmt::format("There is a problem called {} already.", name),
                     "Choose another name, or use that one with --problem.");
  }
  const Course course = open_course(share_folder() / "grader/authoring/starter");
  return {course, course.exercises.front()};
}

Model choose_model(const Course& own, const NewExercise& wanted) {
  if (!wanted.new_problem.empty()) return starter(own, wanted.new_problem);
  const Course shipped = read_course(shipped_course_folder());
  if (!wanted.like.empty()) {
    const bool is_own = std::ranges::count(own.exercises, wanted.like, &Exercise::id) > 0;
    const Course& course = is_own ? own : shipped;
    const std::vector<const Exercise*> named = course.select({wanted.like});
    if (named.size() > 1)
      throw UsageError("--like takes one exercise, such as " + named[0]->id + '.');
    if (!is_own && has_own_problem(own, *named[0])) {
      throw UsageError(fmt::format("{} is on pmpp's problem {}, and yours has taken that name.",
                                   named[0]->id, named[0]->task.problem->name));
    }
    return {course, *named[0]};
  }
  require_problem(own, wanted.problem);
  const bool is_own = fs::exists(problem_file(own.root, wanted.problem));
  if (const auto model = model_on(is_own ? own : shipped, wanted.problem)) return *model;
  throw UsageError(fmt::format("No exercise on {} has sample answers, so there is none to copy.",
                               wanted.problem),
                   "docs/authoring.md lists the files to write.");
}

/// The new files, by their paths within the course.
class Copier {
 public:
  Copier(const Model& model, const Exercise& exercise)
      : from_(model.course), model_(model.exercise), exercise_(exercise) {}

  Bundle copy() {
    add(to_.stub_file(exercise_), study::original_stub(from_, model_));
    add(to_.solution_file(exercise_), read_file(from_.solution_file(model_)));
    const std::string lesson = read_file(from_.lesson_file(model_));
    const bool is_retitled = exercise_.title != model_.title && lesson.starts_with("# ");
    add(to_.lesson_file(exercise_),
        is_retitled ? "# " + exercise_.title + lesson.substr(split(lesson, '\n')[0].size())
                    : lesson);
    if (fs::exists(from_.peer_file(model_)))
      add(to_.peer_file(exercise_), read_file(from_.peer_file(model_)));
    copy_answers();
    return files_;
  }

 private:
  void add(const fs::path& file, std::string_view text) {
    files_[file] = {replace_all(text, model_.id, exercise_.id)};
  }

  fs::path sample_file(const std::string& name) const {
    return answers_file(to_, exercise_).replace_filename(exercise_.id + '-' + name);
  }

  // An answer may start from another exercise's file, which the new course will not have.
  std::string copy_sample(const fs::path& original) {
    const fs::path file = from_.root / original;
    if (file == from_.stub_file(model_)) return to_.stub_file(exercise_);
    if (file == from_.solution_file(model_)) return to_.solution_file(exercise_);
    std::string name = replace_all(original.filename().string(), model_.id + '-', "");
    if (*original.begin() == "exercises") name.insert(0, "stub-");
    add(sample_file(name), read_file(file));
    return sample_file(name);
  }

  void copy_answers() {
    const std::string original = read_file(answers_file(from_, model_));
    std::string text;
    for (const std::string_view line : split(original, '\n')) {
      text += line.starts_with("file:") ? "file: " + copy_sample(trim(line.substr(5)))
                                        : replace_all(line, model_.id, exercise_.id);
      text += '\n';
    }
    if (!has_second_answer(from_, model_)) {
      add(sample_file("second.cu"),
          "// TODO: Replace this copy of the solution with an answer that works differently.\n" +
              read_file(from_.solution_file(model_)));
      text += "\nright: a second way\nfile: " + sample_file("second.cu").string() + '\n';
    }
    files_[answers_file(to_, exercise_)] = {text};
  }

  const Course& from_;
  const Exercise& model_;
  const Exercise& exercise_;
  const Course to_{};
  Bundle files_;
};

// Built before anything is written, so that a machine without nvcc is left as it was.
void add_problem(const Model& model, const std::string& name, Bundle& files) {
  const std::string& old_name = model.exercise.task.problem->name;
  const std::string source = replace_all(read_file(problem_file(model.course.root, old_name)),
                                         '"' + old_name + '"', '"' + name + '"');
  const TemporaryFolder scratch;
  write_file(problem_file(scratch.path(), name), source);
  record_golden_case(load_own_problem(problem_file(scratch.path(), name)), scratch.path());
  add_folder(files, scratch.path(), {});
}

void write_all(const Course& course, const Bundle& files, const std::string& stub_line,
               const std::string& course_text) {
  for (const auto& [name, file] : files) {
    if (fs::exists(fs::symlink_status(course.root / name))) {
      throw UsageError(display_path(course.root / name) + " exists, so pmpp has written nothing.",
                       "Move it away, or choose another name.");
    }
  }
  try {
    for (const auto& [name, file] : files) write_file(course.root / name, file.contents);
    const fs::path record = stub_record_file(course);
    std::string stubs = fs::exists(record) ? read_file(record) : "";
    if (!stubs.empty() && !stubs.ends_with('\n')) stubs += '\n';
    write_file(record, stubs + stub_line + '\n');
    study::write_durably(fs::weakly_canonical(course.root / course_file_name), course_text);
  } catch (const std::exception&) {
    std::error_code absent;
    for (const auto& [name, file] : files) fs::remove(course.root / name, absent);
    throw;
  }
}

}  // namespace

Scaffolded scaffold(const NewExercise& wanted) {
  const int chapter = chapter_of(wanted.id);
  if (printable(wanted.title) != wanted.title)
    throw UsageError("A title is one line of UTF-8 text.");
  const fs::path root = choose_root(wanted.course);
  const bool exists = fs::exists(root / course_file_name);
  const Course own = exists ? read_course(root) : Course{.root = root};
  if (std::ranges::count(own.exercises, wanted.id, &Exercise::id) > 0)
    throw UsageError(fmt::format("The course has {} already.", wanted.id));

  const Model model = choose_model(own, wanted);
  const Exercise exercise{.id = wanted.id,
                          .chapter = chapter,
                          .title = wanted.title.empty() ? model.exercise.title : wanted.title};
  Bundle files = Copier(model, exercise).copy();
  const Chapter new_chapter{chapter, exercise.title};
  if (!fs::exists(own.chapter_file(new_chapter))) {
    files[Course().chapter_file(new_chapter)] = {fmt::format(
        "# {}\n\nEach exercise has its lesson beside it. `pmpp show {}` shows the first.\n",
        new_chapter.title, exercise.id)};
  }
  const bool is_new_problem = !wanted.new_problem.empty();
  if (is_new_problem) add_problem(model, wanted.new_problem, files);

  const std::string entry = copy_entry(
      read_file(model.course.root / course_file_name), model.exercise.id, exercise.id,
      exercise.title, is_new_problem ? wanted.new_problem : model.exercise.task.problem->name);
  const std::string text =
      exists ? read_file(root / course_file_name) : empty_course_text(root.filename());
  write_all(own, files, record_line(exercise, files.at(Course().stub_file(exercise)).contents),
            add_entry(text, chapter, new_chapter.title, entry));

  Scaffolded done{root, is_new_problem ? "" : model.exercise.id, {root / course_file_name}};
  for (const auto& [name, file] : files) {
    if (*name.begin() != "data") done.files.push_back(root / name);
  }
  return done;
}

}  // namespace pmpp::authoring
