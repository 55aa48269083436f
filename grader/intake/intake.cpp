#include "grader/intake/intake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "grader/intake/gradescope.hpp"
#include "grader/intake/layout.hpp"
#include "grader/intake/unpacking.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

struct Arrival {
  Student student;
  Unpacker unpacker;
};

// The first few parts of each path are all that tell the layout.
Layout find_layout(const fs::path& download, const fs::path& skipped) {
  constexpr std::size_t telling_parts = 4;
  std::map<std::vector<std::string>, Entry> outline;
  const auto note = [&](Entry& entry) {
    if (is_litter(entry.parts) || entry.parts.front() == "..") return;
    if (entry.parts.size() > telling_parts) entry.kind = Entry::Kind::folder;
    entry.parts.resize(std::min(entry.parts.size(), telling_parts));
    outline.try_emplace(entry.parts, Entry{entry.parts, entry.kind, entry.in_archive});
  };
  for_each_entry(download, note, skipped);
  std::vector<Entry> entries;
  entries.reserve(outline.size());
  for (auto& [parts, entry] : outline) entries.push_back(std::move(entry));
  return Layout(entries);
}

void receive(Entry& entry, const Owned& owned, const fs::path& target, Arrival& arrival) {
  Student& student = arrival.student;
  if (student.id.empty()) student = owned.student;
  student.marked_late = student.marked_late || owned.student.marked_late;
  fs::path folder = target / student.id;
  for (const std::string& time : owned.student.attempts) {
    if (std::ranges::count(student.attempts, time) == 0) student.attempts.push_back(time);
    folder /= attempt_folder(time);
  }
  try {
    if (student.refusal.empty()) arrival.unpacker.take(entry, owned.parts, folder);
  } catch (const Refusal& refusal) {
    student.refusal = refusal.reason;
  }
}

// Headers, and sources that another file includes by their first name.
std::vector<fs::path> headers_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::string texts;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (!entry.is_regular_file()) continue;
    files.push_back(entry);
    texts += read_file(entry);
  }
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = without_resubmission_mark(file.filename());
    return is_cuda_source(name) && !contains(texts, '"' + name + '"');
  });
  return files;
}

// Sources still include a header by its first name, and a later attempt may not repeat it.
void restore_headers(const Student& student, const fs::path& folder) {
  std::map<std::string, std::vector<fs::path>> by_first_name;
  for (const fs::path& header : headers_in(folder))
    by_first_name[without_resubmission_mark(header.filename())].push_back(header);
  for (const auto& [name, headers] : by_first_name) {
    if (headers.size() == 1 && !fs::exists(folder / name)) fs::copy_file(headers[0], folder / name);
  }
  for (std::size_t i = 1; i < student.attempts.size(); ++i) {
    const fs::path later = folder / attempt_folder(student.attempts[i]);
    fs::create_directories(later);
    for (const fs::path& header : headers_in(folder / attempt_folder(student.attempts[i - 1]))) {
      if (!fs::exists(later / header.filename())) fs::copy_file(header, later / header.filename());
    }
  }
}

// Each member of a group gets the group's files.
void name_submitters(std::map<std::string, Arrival>& arrivals, const fs::path& metadata,
                     const fs::path& target) {
  for (const auto& [submission, people] : read_gradescope_metadata(metadata)) {
    const auto group = arrivals.extract(submission);
    if (group.empty()) continue;
    for (const Student& person : people) {
      Student& student = arrivals[person.id].student;
      const bool again = !student.id.empty();
      student = person;
      student.refusal =
          again ? "Two submissions name this student." : group.mapped().student.refusal;
      const fs::path folder =
          target / person.id / (person.attempts.empty() ? "" : attempt_folder(person.attempts[0]));
      fs::create_directories(folder);
      if (!again && fs::exists(target / submission))
        fs::copy(target / submission, folder, fs::copy_options::recursive);
    }
  }
}

Intake unpack(const fs::path& download, const fs::path& target, const fs::path& skipped) {
  const Layout layout = find_layout(download, skipped);
  Intake intake{layout.name()};
  std::map<std::string, Arrival> arrivals;
  const fs::path metadata = target / ".metadata";
  const auto sort_out = [&](Entry& entry) {
    const std::string& name = entry.parts.back();
    if (is_litter(entry.parts) && std::ranges::count(entry.parts, "..") == 0) return;
    if (const std::optional<Owned> owned = layout.owner_of(entry)) {
      receive(entry, *owned, target, arrivals[owned->student.id]);
    } else if (name == gradescope_metadata_name && entry.kind == Entry::Kind::file) {
      entry.save(metadata, std::uint64_t{1} << 30);
    } else if (is_cuda_source(name) || is_archive_name(name) || entry.kind == Entry::Kind::link) {
      intake.strays.push_back(join(entry.parts, "/"));
    }
  };
  for_each_entry(download, sort_out, skipped);
  if (layout.kind() == Layout::Kind::gradescope && fs::exists(metadata))
    name_submitters(arrivals, metadata, target);

  for (auto& [id, arrival] : arrivals) {
    Student& student = intake.students.emplace_back(std::move(arrival.student));
    std::ranges::sort(student.attempts);
    if (!student.refusal.empty()) fs::remove_all(target / id);
    fs::create_directories(target / id);
    restore_headers(student, target / id);
  }
  return intake;
}

}  // namespace

Intake take_in(const fs::path& download, const fs::path& target, const fs::path& skipped) {
  if (!fs::exists(download)) throw UsageError(display_path(download) + " does not exist.");
  try {
    Intake intake = unpack(download, target, skipped);
    if (!intake.students.empty()) return intake;
  } catch (const DamagedArchive& damage) {
    throw UsageError(
        fmt::format("{} cannot be unpacked: {}.", display_path(download), damage.reason),
        "Download it again, or give the folder that it unpacks to.");
  }
  throw UsageError(
      display_path(download) + " holds no submissions.",
      "Give the download from your LMS, or a folder with one folder for each student.");
}

}  // namespace pmpp
