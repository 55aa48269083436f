#include "grader/authoring/submission.hpp"

#include <fmt/core.h>

#include "grader/intake/matching.hpp"
#include "grader/intake/unpacking.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/includes.hpp"

namespace pmpp::authoring {
namespace {

fs::path normal(const fs::path& file) {
  return fs::absolute(file).lexically_normal();
}

// An absolute name would pass the check of the package here, and fail wherever it is graded.
std::set<fs::path> headers_of(const fs::path& file) {
  if (!fs::is_regular_file(file))
    throw UsageError(display_path(file) + " is missing, or is no file.");
  const Includes includes = find_includes(file);
  for (const std::string& name : includes.absolute) {
    if (name.starts_with("/usr/")) continue;
    throw UsageError(fmt::format("{} includes {}, a path that holds only on this machine.",
                                 display_path(file), name),
                     "Put the header near your file, and include it by a relative path.");
  }
  return includes.files;
}

fs::path common_folder(const std::set<fs::path>& files) {
  fs::path top = files.begin()->parent_path();
  for (const fs::path& file : files) {
    while (*file.lexically_relative(top).begin() == "..") top = top.parent_path();
  }
  return top;
}

}  // namespace

Package::Package(const Course& course, const std::vector<study::Target>& targets,
                 const std::vector<fs::path>& extra, const fs::path& out)
    : course_(course) {
  std::set<fs::path> others;
  std::set<fs::path> all;
  for (const study::Target& target : targets) {
    if (std::ranges::count(targets, target.exercise, &study::Target::exercise) > 1)
      throw UsageError(fmt::format("Two files are named for {}. Submit one.", target.exercise->id));
    others.merge(headers_of(target.file));
    all.insert(normal(target.file));
  }
  for (const fs::path& file : extra) {
    others.merge(headers_of(file));
    others.insert(normal(file));
  }
  all.insert(others.begin(), others.end());
  top_ = common_folder(all);

  Bundle bundle;
  for (const fs::path& file : others) bundle[file.lexically_relative(top_)] = {read_file(file)};
  for (const study::Target& target : targets) bundle[name_of(target)] = {read_file(target.file)};
  for (const auto& [name, file] : bundle) names_.push_back(name);

  const fs::path zip = scratch_.path() / "package.zip";
  write_zip(bundle, zip);
  if (const std::string refusal = unpack_student(zip, unpacked()); !refusal.empty())
    throw UsageError("Grading would refuse this package. " + refusal);
  require_whole(targets);
  write_file(out, read_file(zip));
}

fs::path Package::name_of(const study::Target& target) const {
  return normal(target.file).lexically_relative(top_).replace_filename(target.exercise->id + ".cu");
}

void Package::require_whole(const std::vector<study::Target>& targets) const {
  for (const fs::path& name : names_) {
    if (fs::exists(unpacked() / name)) continue;
    throw UsageError(fmt::format("Grading would leave out {}.", display_path(top_ / name)),
                     "It keeps sources and headers, such as .cu, .cuh and .h, unless a name in "
                     "their path starts with a dot. Rename or move this one.");
  }
  const Student student;
  const StudentFiles files(course_, student, unpacked());
  for (const study::Target& target : targets) {
    const Match match = files.match({target.exercise});
    if (match.files == std::vector{name_of(target).string()}) continue;
    throw UsageError(fmt::format("Grading would not take {} as the answer to {}.",
                                 display_path(target.file), target.exercise->id),
                     match.files.empty()
                         ? "Move it out of the course's own folders."
                         : fmt::format("It finds {}. Only one file may have the exercise's name.",
                                       join(match.files, " and ")));
  }
}

Result Package::check(const study::Target& target, const CheckOptions& options) const {
  Result result = pmpp::check(course_, *target.exercise, unpacked() / name_of(target), options);
  const auto lead_home = [&](std::string& file) {
    if (file.empty()) return;
    const fs::path name = normal(file).lexically_relative(unpacked());
    if (*name.begin() != "..")
      file = display_path(name == name_of(target) ? target.file : top_ / name);
  };
  lead_home(result.file);
  for (Finding& finding : result.findings) {
    lead_home(finding.where.file);
    for (RelatedLine& related : finding.related) lead_home(related.where.file);
    if (finding.kind == "compile" && contains(finding.message, "No such file"))
      finding.advice = "That file is not in the package. If it is yours, name it with --add FILE.";
  }
  return result;
}

}  // namespace pmpp::authoring
