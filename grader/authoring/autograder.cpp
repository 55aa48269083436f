#include "grader/authoring/autograder.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/authoring/student_copy.hpp"
#include "grader/batch/assignment.hpp"
#include "grader/batch/results_folder.hpp"
#include "grader/course/course_file.hpp"
#include "grader/findings/json.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace pmpp::authoring {
namespace {

void require_fit_for_gradescope(const batch::Assignment& assignment) {
  if (assignment.device == DeviceKind::gpu) {
    throw UsageError(
        "This assignment is judged on a GPU, and Gradescope has none.",
        R"(Write one with "device": "sim", or run `pmpp grade` on Gradescope's export.)");
  }
  if (assignment.late && !assignment.late->due.offset_seconds) {
    throw UsageError("Gradescope's times have a time zone, and the deadline has none.",
                     "Give it its distance from UTC, as in 2030-01-31 23:59 -05:00.");
  }
}

// Each submission is graded in a new container, so a seed must come from here to be the same.
std::string assignment_text(const Course& course, const std::vector<const Exercise*>& exercises,
                            const fs::path& file) {
  nlohmann::json json{{"device", "sim"}};
  if (file.empty()) {
    for (const Exercise* exercise : exercises)
      json["exercises"].push_back(nlohmann::json{{"id", exercise->id}});
  } else {
    require_fit_for_gradescope(batch::read_assignment(file, course));
    json = read_json(file);
  }
  if (json.value("seed", "").empty()) json["seed"] = batch::fresh_seed();
  return dump(json, 2) + '\n';
}

// setup.sh moves the runtimes in beside the others only if the system's own are too old.
fs::path folder_for(const std::string& library) {
  const std::string name = library.substr(0, library.find(".so"));
  if (name == "libstdc++" || name == "libgcc_s") return "runtime/c++";
  const bool is_glibc = name.starts_with("ld-linux") ||
                        contains(" libc libm libdl librt libpthread libresolv ", ' ' + name + ' ');
  return is_glibc ? "runtime/c" : "bundled";
}

void add_with_libraries(Bundle& bundle, const fs::path& binary, const fs::path& name) {
  add_file(bundle, binary, name);
  const Finished listed = run_command({{"ldd", binary}, {}, {"LC_ALL=C"}}, 60);
  if (!listed.status.succeeded() || contains(listed.output, "not found"))
    throw Error(
        fmt::format("ldd cannot find the libraries of {}: {}", binary.string(), listed.output));
  for (const std::string_view line : split(listed.output, '\n')) {
    const std::size_t slash = line.find('/');
    if (slash == std::string_view::npos) continue;
    const fs::path library = line.substr(slash, line.rfind(" (") - slash);
    const fs::path place = "pmpp/lib/pmpp" / folder_for(library.filename()) / library.filename();
    if (!bundle.contains(place) && !fs::equivalent(library.parent_path(), private_folder()))
      add_file(bundle, library, place);
  }
}

// Without pmpp's course, and so without its solutions.
void add_installation(Bundle& bundle) {
  add_with_libraries(bundle, fs::read_symlink("/proc/self/exe"), "pmpp/bin/pmpp");
  for (const fs::directory_entry& entry : fs::directory_iterator(private_folder())) {
    if (entry.is_regular_file())
      add_with_libraries(bundle, entry, "pmpp/lib/pmpp" / entry.path().filename());
  }
  const fs::path share = "pmpp/share/pmpp";
  for (const char* folder : {"data", "grader"})
    add_folder(bundle, share_folder() / folder, share / folder);
  std::erase_if(bundle, [&](const auto& file) {
    return file.first.string().starts_with((share / "grader/authoring").string());
  });
  add_folder(bundle, shipped_course_folder() / "scripts", share / "scripts");
}

}  // namespace

Bundle gradescope_autograder(const Course& course, const std::vector<const Exercise*>& exercises,
                             const fs::path& assignment_file) {
  Bundle bundle{{"assignment.json", {assignment_text(course, exercises, assignment_file)}}};
  for (const Exercise* exercise : exercises) {
    if (exercise->libraries.empty()) continue;
    throw UsageError(
        fmt::format("{} uses {}, which the simulator cannot run, and Gradescope has no GPU.",
                    exercise->id, join(exercise->libraries, " and ")),
        "Leave that exercise out.");
  }
  for (const auto& [name, file] : student_copy(course, exercises)) bundle["course" / name] = file;
  for (const char* script : {"setup.sh", "run_autograder"})
    bundle[script] = {read_file(share_folder() / "grader/authoring/templates" / script), true};
  add_installation(bundle);
  return bundle;
}

}  // namespace pmpp::authoring
