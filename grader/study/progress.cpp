#include "grader/study/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/study/storage.hpp"

namespace pmpp::study {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checked, time, verdict, device, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Speedup, time, source, gpu, size, estimated, seconds, factor)

namespace {

constexpr int progress_format = 1;
constexpr std::size_t most_speedups = 20;

fs::path progress_file(const Workspace& workspace) {
  return workspace.state_folder() / "progress.json";
}

fs::path spare_file(const Workspace& workspace) {
  return workspace.state_folder() / "progress.spare.json";
}

Record parse_record(const Json& json) {
  Record record{.hints = json.value("hints", 0U),
                .checks = json.value("checks", 0U),
                .solution_seen = json.value("solution_seen", false),
                .speedups = json.value("speedups", std::vector<Speedup>())};
  if (json.contains("last")) record.last = json["last"].get<Checked>();
  if (json.contains("passed")) record.passed = json["passed"].get<Checked>();
  return record;
}

/// The document is kept beside its meaning, so that fields of a later release survive a save.
struct Stored {
  Json json{{"format", progress_format}};
  Progress progress;
};

Stored read_progress(const fs::path& file) {
  Stored stored;
  if (!fs::exists(file)) return stored;
  stored.json = read_stored(file, progress_format);
  try {
    stored.progress.current = stored.json.value("current", "");
    const Json& exercises = *stored.json.emplace("exercises", Json::object()).first;
    for (const auto& [id, record] : exercises.get_ref<const Json::object_t&>())
      stored.progress.exercises[id] = parse_record(record);
  } catch (const Json::exception&) {
    throw Damaged(display_path(file) + " is damaged: a field is missing or has the wrong type.");
  }
  return stored;
}

// The caller holds the lock.
Stored read_or_mend(const Workspace& workspace, const Warn& warn) {
  const fs::path file = progress_file(workspace);
  try {
    return read_progress(file);
  } catch (const Damaged& damage) {
    Stored spare;
    try {
      spare = read_progress(spare_file(workspace));
    } catch (const Damaged&) {
      spare = {};
    }
    // Copied and then replaced, so that a kill in between leaves the same mending to do.
    const fs::path aside = dated_name(workspace.state_folder() / "replaced", file);
    write_durably(aside, read_file(file));
    write_durably(file, dump(spare.json, 1) + '\n');
    warn(Error(damage.what(), fmt::format("It is set aside as {}. {}", display_path(aside),
                                          spare.progress.exercises.empty()
                                              ? "`pmpp check --all` records your passes again."
                                              : "Your progress is back from pmpp's spare copy.")));
    return spare;
  }
}

}  // namespace

const Speedup* Record::best() const {
  const auto found = std::ranges::max_element(speedups, {}, [](const Speedup& speedup) {
    return std::pair(!speedup.estimated, speedup.factor);
  });
  return found == speedups.end() ? nullptr : &*found;
}

void Record::add(const Speedup& speedup) {
  if (!speedups.empty() && speedups.back().source == speedup.source &&
      speedups.back().gpu == speedup.gpu && speedups.back().estimated == speedup.estimated) {
    if (speedup.factor > speedups.back().factor) speedups.back() = speedup;
    return;
  }
  speedups.push_back(speedup);
  if (speedups.size() > most_speedups)
    speedups.erase(speedups.begin() + (best() == speedups.data() ? 1 : 0));
}

Progress load_progress(const Workspace& workspace, const Warn& warn) {
  try {
    return read_progress(progress_file(workspace)).progress;
  } catch (const Damaged&) {
    const Descriptor lock = workspace.lock();
    return read_or_mend(workspace, warn).progress;
  }
}

Progress change_progress(const Workspace& workspace, const Warn& warn,
                         const std::function<void(Progress&)>& change) {
  const Descriptor lock = workspace.lock();
  auto [json, progress] = read_or_mend(workspace, warn);
  const Progress before = progress;
  change(progress);
  json["current"] = progress.current;
  for (const auto& [id, record] : progress.exercises) {
    const auto old = before.exercises.find(id);
    if (old == before.exercises.end() || old->second != record)
      json["exercises"][id].update(describe(record));
  }
  const std::string text = dump(json, 1) + '\n';
  // The spare goes first, so that on a full disk the change is either made or reported as failed.
  write_file(spare_file(workspace), text);
  write_durably(progress_file(workspace), text);
  return progress;
}

Json describe(const Record& record) {
  Json json{{"hints", record.hints},
            {"checks", record.checks},
            {"solution_seen", record.solution_seen},
            {"speedups", record.speedups}};
  if (record.last) json["last"] = *record.last;
  if (record.passed) json["passed"] = *record.passed;
  return json;
}

}  // namespace pmpp::study
