#include "grader/intake/matching.hpp"

#include <algorithm>
#include <set>

#include "grader/course/stubs.hpp"
#include "grader/intake/layout.hpp"
#include "grader/intake/unpacking.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Status = Match::Status;

std::string without_ending(std::string name) {
  for (const std::string_view ending : {".txt", ".cu"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return name;
}

std::string plain(std::string_view name) {
  return replace_all(replace_all(without_ending(lower_case(name)), "_", "-"), " ", "-");
}

// The name as it is, and as it was before each of up to two resubmissions.
std::set<std::string> readings_of(const std::string& file) {
  std::string name = lower_case(fs::path(file).filename().string());
  if (name.ends_with(".txt")) name = without_resubmission_mark(name);
  name = without_ending(name) + ".cu";
  const std::string once = without_resubmission_mark(name);
  return {plain(name), plain(once), plain(without_resubmission_mark(once))};
}

// A student who sends a whole checkout sends the course's own answers too.
bool is_course_material(const Course& course, const fs::path& folder, const fs::path& file) {
  fs::path above = folder;
  for (const fs::path& part : file) {
    const fs::path ours = course.root / (folder / file).lexically_relative(above);
    const bool is_ours = part == "peers" || part == "tests" || part == "build" ||
                         (part == "solutions" && fs::is_regular_file(ours));
    if (is_ours && fs::is_directory(above / "exercises")) return true;
    above /= part;
  }
  return false;
}

}  // namespace

const char* name_of(Status status) {
  constexpr const char* names[] = {"found",     "missing",   "untouched",
                                   "duplicate", "unmatched", "refused"};
  return names[static_cast<int>(status)];
}

StudentFiles::StudentFiles(const Course& course, const Student& student, fs::path folder)
    : course_(course), student_(student), folder_(std::move(folder)) {
  std::set<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
    const fs::path file = entry.path().lexically_relative(folder_);
    if (entry.is_regular_file() && !is_course_material(course, folder_, file)) files.insert(file);
  }
  for (const std::string& file : files) {
    const std::string text = read_file(folder_ / file);
    if (is_cuda_source(file) || (!is_header(file) && contains(text, "__global__")))
      sources_.push_back(file);
    if (is_cuda_source(file)) continue;
    std::string& headers = headers_digests_[attempt_of(file)];
    headers = digest({headers, fs::path(file).filename().string(), text});
  }
}

bool StudentFiles::is_named_for(const std::string& file, const Wanted& wanted) const {
  if (!is_cuda_source(file)) return false;
  const std::set<std::string> readings = readings_of(file);
  const std::string exact = plain(fs::path(file).filename().string());
  const auto is_exact = [&](const Exercise& exercise) { return plain(exercise.id) == exact; };
  const auto is_read = [&](const std::string& name) { return readings.contains(plain(name)); };
  if (!is_read(wanted.exercise->id) && std::ranges::none_of(wanted.other_names, is_read))
    return false;
  return is_exact(*wanted.exercise) || std::ranges::none_of(course_.exercises, is_exact);
}

std::string StudentFiles::attempt_of(const std::string& file) const {
  const auto attempt = std::ranges::find_if(student_.attempts, [&](const std::string& time) {
    return file.starts_with(attempt_folder(time) + '/');
  });
  return attempt == student_.attempts.end() ? "" : *attempt;
}

std::string StudentFiles::headers_of(const std::string& file) const {
  const auto found = headers_digests_.find(attempt_of(file));
  return found == headers_digests_.end() ? "" : found->second;
}

Match StudentFiles::match(const Wanted& wanted, const std::string& chosen) const {
  if (!student_.refusal.empty()) return {Status::refused};
  if (!chosen.empty()) {
    if (std::ranges::count(sources_, chosen) > 0)
      return {Status::found, {chosen}, attempt_of(chosen)};
    return {Status::unmatched, sources_};
  }
  Match best;
  std::set<std::string> versions;
  for (const std::string& file : sources_) {
    if (!is_named_for(file, wanted)) continue;
    const std::string text = read_file(folder_ / file);
    if (is_untouched_stub(course_, *wanted.exercise, folder_ / file, text)) {
      if (best.status == Status::missing) best = {Status::untouched, {file}};
      continue;
    }
    // A later attempt replaces an earlier one, unless it only repeats it.
    const bool later = versions.empty() || attempt_of(file) > best.submitted;
    const std::string version = text + headers_of(file);
    if (versions.contains(version) && (!later || versions.size() == 1)) continue;
    if (later) {
      best = {Status::found, {}, attempt_of(file)};
      versions.clear();
    }
    versions.insert(version);
    best.files.push_back(file);
    if (best.files.size() > 1) best.status = Status::duplicate;
  }
  return best;
}

std::vector<std::string> StudentFiles::unclaimed(const std::vector<Wanted>& wanted) const {
  std::vector<std::string> files;
  for (const std::string& file : sources_) {
    const std::set<std::string> readings = readings_of(file);
    const auto claims = [&](const Wanted& one) { return is_named_for(file, one); };
    const auto is_its = [&](const Exercise& other) { return readings.contains(plain(other.id)); };
    // Among several files, one for another exercise is just earlier work.
    const bool is_for_another = sources_.size() > 1 && is_cuda_source(file) &&
                                std::ranges::any_of(course_.exercises, is_its);
    if (std::ranges::none_of(wanted, claims) && !is_for_another &&
        contains(read_file(folder_ / file), "solve")) {
      files.push_back(file);
    }
  }
  return files;
}

std::string StudentFiles::fingerprint(const std::string& file) const {
  // One source may include another, directly or through a header. Most include neither.
  const std::string text = read_file(folder_ / file);
  std::string included;
  for (const std::string_view line : split(text, '\n')) {
    if (!contains(line, "include") || (contains(line, "<") && !contains(line, "\""))) continue;
    included = headers_of(file);
    for (const std::string& source : sources_)
      included = digest({included, read_file(folder_ / source)});
    break;
  }
  return digest({text, included});
}

}  // namespace pmpp
