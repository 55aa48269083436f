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

// They work only as a set, and what pmpp loads later may need those that pmpp itself does not.
constexpr const char* glibc_parts[] = {"libc.so.6",  "libm.so.6",       "libdl.so.2",
                                       "librt.so.1", "libpthread.so.0", "libutil.so.1"};

// setup.sh moves the runtimes in beside the others only if the system's own are too old.
void add_library(Bundle& bundle, const fs::path& library) {
  const std::string name = library.filename();
  const bool is_cpp = name.starts_with("libstdc++.") || name.starts_with("libgcc_s.");
  const bool is_c = name.starts_with("ld-linux") || std::ranges::count(glibc_parts, name) > 0;
  const fs::path folder = is_c ? "runtime/c" : is_cpp ? "runtime/c++" : "bundled";
  const fs::path place = "pmpp/lib/pmpp" / folder / name;
  if (bundle.contains(place) || !fs::exists(library)) return;
  add_file(bundle, library, place);
  if (name != glibc_parts[0]) return;
  for (const char* part : glibc_parts) add_library(bundle, library.parent_path() / part);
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
    if (!fs::equivalent(library.parent_path(), private_folder())) add_library(bundle, library);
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
