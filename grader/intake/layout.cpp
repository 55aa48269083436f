#include "grader/intake/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "grader/intake/moment.hpp"
#include "grader/intake/unpacking.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Kind = Layout::Kind;
using Named = std::optional<Owned>;

// std::regex recurses for each letter, and no file system has longer names.
constexpr std::size_t longest_name = 255;

Owned owned_by(Student student, const std::string& file) {
  return {std::move(student), file.empty() ? std::vector<std::string>{} : std::vector{file}};
}

// NAME[_LATE]_USER_ATTACHMENT_FILE. A group's name may end in a short number, and a file's may
// start with a long one.
Named read_canvas(const std::string& name) {
  static const std::regex anonymous(R"((LATE_)?anon_([A-Za-z0-9]+)_\d+_(.+))");
  static const std::regex ids(R"(_(\d+)(?=_(\d+)_(.+)|_(text|link)\.html))");
  std::smatch best;
  if (std::regex_match(name, best, anonymous)) {
    return owned_by({"anon_" + best[2].str(), {best[2]}, {}, best[1].matched}, best[3]);
  }
  const auto has_long_ids = [](const std::smatch& pair) {
    return pair.length(1) >= 3 && (pair.length(2) >= 3 || pair[4].matched);
  };
  for (std::sregex_iterator pair(name.begin(), name.end(), ids), end; pair != end; ++pair) {
    if (best.empty() || (has_long_ids(*pair) && !has_long_ids(best))) best = *pair;
  }
  if (best.empty() || best[0].first == name.begin()) return std::nullopt;
  std::string who(name.begin(), best[0].first);
  const bool late = who.ends_with("_LATE");
  if (late) who.resize(who.size() - std::string_view("_LATE").size());
  return owned_by({who + '_' + best[1].str(), {best[1]}, {}, late}, best[3]);
}

Named read_moodle(const std::string& name) {
  static const std::regex form(R"((.+)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?)");
  std::smatch found;
  if (!std::regex_match(name, found, form)) return std::nullopt;
  return owned_by({found[1].str() + '_' + found[2].str(), {found[2]}}, found[3]);
}

Named read_blackboard(const std::string& name) {
  static const std::regex form(
      R"((.+)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_(.+)|\.txt))");
  std::smatch found;
  if (!std::regex_match(name, found, form)) return std::nullopt;
  return owned_by({found[1], {found[1]}, {found.format("$2 $3:$4:$5")}}, found[6]);
}

Named read_brightspace(const std::string& name) {
  static const std::regex form(
      R"((\d+)-\d+ - (.+?) - (\w+ \d+, \d{4}) (\d{1,2}):?(\d\d) ([AP]M)(?: - (.+))?)");
  std::smatch found;
  if (!std::regex_match(name, found, form)) return std::nullopt;
  try {
    const std::time_t seconds = parse_moment(found.format("$3 $4:$5 $6")).wall_seconds;
    std::tm fields{};
    char time[32];
    std::strftime(time, sizeof time, "%F %T", gmtime_r(&seconds, &fields));
    return owned_by({found.format("$2_$1"), {found[1]}, {time}}, found[7]);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

Named read_gradescope(const std::string& name) {
  static const std::regex form(R"(submission_\d+)");
  return std::regex_match(name, form) ? Named(Owned{{name}}) : std::nullopt;
}

Named read_as(Kind kind, const std::string& name, bool is_folder) {
  if (name.size() > longest_name) return std::nullopt;
  switch (kind) {
    case Kind::canvas:
      return is_folder ? std::nullopt : read_canvas(name);
    case Kind::moodle:
      return read_moodle(name);
    case Kind::blackboard:
      return read_blackboard(name);
    case Kind::brightspace:
      return read_brightspace(name);
    case Kind::gradescope:
      return is_folder ? read_gradescope(name) : std::nullopt;
    case Kind::folders:
      break;
  }
  if (is_folder) return Owned{{name}};
  return is_archive_name(name) ? Named(owned_by({archive_stem(name)}, name)) : std::nullopt;
}

Named read_part(Kind kind, const Entry& entry, std::size_t depth) {
  if (depth >= entry.parts.size() || entry.parts[depth] == "..") return std::nullopt;
  const bool is_folder = depth + 1 < entry.parts.size() || entry.kind == Entry::Kind::folder;
  Named named = read_as(kind, entry.parts[depth], is_folder);
  if (named)
    named->parts.insert(named->parts.end(), entry.parts.begin() + depth + 1, entry.parts.end());
  return named;
}

// Whether one folder at this depth holds everything that could be anybody's work.
bool all_share_folder(const std::vector<Entry>& entries, std::size_t depth) {
  std::set<std::string_view> names;
  for (const Entry& entry : entries) {
    if (depth >= entry.parts.size()) continue;
    const bool is_folder = depth + 1 < entry.parts.size() || entry.kind == Entry::Kind::folder;
    const std::string& name = entry.parts[depth];
    if (!is_folder && (is_archive_name(name) || is_cuda_source(name))) return false;
    if (is_folder) names.insert(name);
  }
  return names.size() == 1;
}

// One student's own folder has a workspace's folders in it, or as many sources as anything else.
bool looks_like_a_class(const std::vector<Entry>& entries, std::size_t depth) {
  static const std::regex workspace(R"(ch\d\d|exercises|src|include)", std::regex::icase);
  std::set<std::string_view> sources;
  std::set<std::string_view> students;
  for (const Entry& entry : entries) {
    if (depth >= entry.parts.size() || entry.parts[depth].size() > longest_name) continue;
    const std::string& name = entry.parts[depth];
    if (std::regex_match(name, workspace)) return false;
    if (read_part(Kind::folders, entry, depth)) students.insert(name);
    if (is_cuda_source(name)) sources.insert(name);
  }
  return students.size() > std::max<std::size_t>(1, sources.size());
}

bool fits(Kind kind, const std::vector<Entry>& entries, std::size_t depth) {
  std::set<std::string_view> names;
  std::set<std::string> beginnings;  // up to the name that the student gave the file
  std::size_t fitting = 0;
  std::size_t repeated = 0;
  for (const Entry& entry : entries) {
    if (depth >= entry.parts.size() || !names.insert(entry.parts[depth]).second) continue;
    const Named named = read_part(kind, entry, depth);
    if (!named) continue;
    ++fitting;
    const std::string& name = entry.parts[depth];
    if (kind != Kind::canvas || named->parts.empty()) continue;
    if (!beginnings.insert(name.substr(0, name.size() - named->parts.front().size())).second)
      ++repeated;
  }
  // Canvas numbers every file, and its names are easy to match by chance.
  const bool is_chance =
      kind == Kind::canvas && (2 * repeated >= fitting || (depth > 0 && fitting < 2));
  return fitting > 0 && 3 * fitting >= names.size() && !is_chance;
}

}  // namespace

Layout::Layout(const std::vector<Entry>& entries) {
  for (std::size_t depth = 0; depth == 0 || all_share_folder(entries, depth - 1); ++depth) {
    for (const Kind kind :
         {Kind::moodle, Kind::blackboard, Kind::brightspace, Kind::gradescope, Kind::canvas}) {
      if (!fits(kind, entries, depth)) continue;
      kind_ = kind;
      wrappers_ = depth;
      if (kind == Kind::blackboard) title_size_ = measure_title(entries);
      return;
    }
    if (depth > 0 && looks_like_a_class(entries, depth)) wrappers_ = depth;
  }
}

// Blackboard puts the assignment's title before each login, and both may hold underscores.
std::size_t Layout::measure_title(const std::vector<Entry>& entries) const {
  std::optional<std::string> common;
  for (const Entry& entry : entries) {
    const Named named = read_part(kind_, entry, wrappers_);
    if (!named) continue;
    if (!common) common = named->student.id;
    common->erase(std::ranges::mismatch(*common, named->student.id).in1, common->end());
  }
  return common->rfind('_') + 1;
}

const char* Layout::name() const {
  constexpr const char* names[] = {
      "a folder for each student", "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"};
  return names[static_cast<int>(kind_)];
}

std::optional<Owned> Layout::owner_of(const Entry& entry) const {
  Named named = read_part(kind_, entry, wrappers_);
  if (named) named->student.id.erase(0, title_size_);
  return named && !named->student.id.empty() ? named : std::nullopt;
}

bool is_litter(const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [](const std::string& part) {
    return part == "__MACOSX" || part == "Thumbs.db" || (part.starts_with('.') && part != "..");
  });
}

std::string without_resubmission_mark(const std::string& name) {
  static const std::regex marked(
      R"((.+?)(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\))(\.[^.]+))");
  std::smatch found;
  return name.size() <= longest_name && std::regex_match(name, found, marked) ? found.format("$1$2")
                                                                              : name;
}

}  // namespace pmpp
