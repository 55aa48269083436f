#include "grader/toolchain/build_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <future>
#include <set>

#include "grader/sandbox/sandbox.hpp"
#include "grader/support/error.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/cache_limit.hpp"
#include "grader/toolchain/nvcc_steps.hpp"

// A recipe's key names a list of the headers that it last read. That key and the state of those
// headers together name the folder of outputs, which never changes once it exists.
namespace pmpp {
namespace {

const Sandbox* sandbox_for(const Toolkit& toolkit, const Recipe& recipe) {
  return recipe.is_students ? toolkit.sandbox : nullptr;
}

std::string key_of(const Toolkit& toolkit, const Recipe& recipe) {
  std::vector<std::string_view> parts{toolkit.identity};
  for (const auto& [name, contents] : recipe.files) parts.insert(parts.end(), {name, contents});
  for (const auto& command : recipe.commands)
    parts.insert(parts.end(), command.begin(), command.end());
  parts.insert(parts.end(), recipe.final_command.begin(), recipe.final_command.end());
  parts.insert(parts.end(), recipe.outputs.begin(), recipe.outputs.end());
  return digest(parts);
}

fs::path real_path(const Recipe& recipe, std::string_view header) {
  const std::size_t slash = header.find('/');
  const auto link = recipe.links.find(std::string(header.substr(0, slash)));
  return link == recipe.links.end() ? fs::path(header) : link->second / header.substr(slash + 1);
}

// The change time moves with every write, and unlike the modification time cannot be set back.
std::string state_of(const fs::path& header) {
  struct stat status{};
  if (stat(header.c_str(), &status) != 0) return "missing";
  return fmt::format("{} {} {} {}.{}\n", header.string(), status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string entry_for(const std::string& key, const Recipe& recipe, std::string_view headers) {
  std::string states;
  for (const std::string_view header : split(headers, '\n')) {
    states += state_of(real_path(recipe, header));
  }
  return digest({key, states});
}

// Reads the headers out of make rules. Both nvcc and gcc put a backslash before a space.
std::string headers_read(const fs::path& folder, const Recipe& recipe) {
  std::set<std::string> headers;
  for (std::size_t i = 0; i < recipe.commands.size(); ++i) {
    const fs::path rules = folder / fmt::format("{}.d", i);
    if (!fs::exists(rules)) continue;
    const std::string text = read_file(rules);
    for (std::string_view line : split(text, '\n')) {
      if (&line.front() == text.data()) line.remove_prefix(line.find(':') + 1);
      if (line.ends_with('\\')) line.remove_suffix(1);
      const std::string header = replace_all(trim(line), "\\ ", " ");
      if (!header.empty() && !recipe.files.contains(fs::path(header).lexically_normal())) {
        headers.insert(header);
      }
    }
  }
  return join({headers.begin(), headers.end()}, "\n");
}

// A header saved while nvcc ran may or may not be in the outputs.
bool changed_since(const Recipe& recipe, std::string_view headers, const fs::path& marker) {
  const auto changed_at = [](const fs::path& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  };
  const auto start = changed_at(marker);
  return std::ranges::any_of(split(headers, '\n'), [&](std::string_view header) {
    return !header.starts_with('/') && changed_at(real_path(recipe, header)) > start;
  });
}

bool is_short_of_memory() {
  return !environment_value("PMPP_LOW_MEMORY").empty();
}

Finished run_nvcc(const Toolkit& toolkit, const Recipe& recipe, const fs::path& folder,
                  const std::vector<std::string>& arguments, const std::string& rules = "") {
  Command command{toolkit.arguments, folder, {"TMPDIR=.", "LC_ALL=C"}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  // A class that is graded keeps every core busy as it is.
  const bool has_room = toolkit.sandbox == nullptr && !is_short_of_memory();
  if (has_room && !rules.empty() && std::ranges::count(arguments, "--keep") > 0) {
    if (auto finished = run_steps_side_by_side(command, folder / rules, compile_limit_seconds))
      return std::move(*finished);
  }
  if (!rules.empty()) command.arguments.insert(command.arguments.end(), {"-MD", "-MF", rules});
  if (const Sandbox* sandbox = sandbox_for(toolkit, recipe)) {
    std::vector<fs::path> linked;
    linked.reserve(recipe.links.size());
    for (const auto& [name, target] : recipe.links) linked.push_back(fs::absolute(target));
    command = sandbox->compiler(command, linked);
  }
  Finished finished = run_command(command, compile_limit_seconds);
  if (!finished.timed_out && finished.status.was_ended_from_outside())
    throw Error("Something else ended the compiler.", "Try again.");
  return finished;
}

Build run_recipe(const Toolkit& toolkit, const Recipe& recipe, const fs::path& folder) {
  for (const auto& [name, contents] : recipe.files) write_file(folder / name, contents);
  for (const auto& [name, target] : recipe.links)
    fs::create_symlink(fs::absolute(target), folder / name);

  const auto when = is_short_of_memory() ? std::launch::deferred : std::launch::async;
  std::vector<std::future<Finished>> running;
  running.reserve(recipe.commands.size());
  for (const std::vector<std::string>& arguments : recipe.commands) {
    running.push_back(std::async(when, run_nvcc, std::cref(toolkit), std::cref(recipe), folder,
                                 arguments, fmt::format("{}.d", running.size())));
  }
  std::vector<Finished> results;
  results.reserve(running.size() + 1);
  for (auto& command : running) results.push_back(command.get());
  const auto failed = [](const Finished& result) { return !result.status.succeeded(); };
  if (!recipe.final_command.empty() && std::ranges::none_of(results, failed)) {
    results.push_back(run_nvcc(toolkit, recipe, folder, recipe.final_command));
  }
  const auto failure = std::ranges::find_if(results, failed);
  if (failure == results.end()) return {true, false, results.front().output, {}, folder};
  return {false,           failure->timed_out,
          failure->output, {},
          folder,          static_cast<int>(failure - results.begin())};
}

Build reuse(const fs::path& entry, const fs::path& header_list) {
  std::error_code ignored;
  for (const fs::path& used : {entry, header_list}) {
    fs::last_write_time(used, fs::file_time_type::clock::now(), ignored);
  }
  return {true, false, read_file(entry / "log"), entry, read_file(entry / "built-in")};
}

}  // namespace

Build build(const Toolkit& toolkit, const Recipe& recipe) {
  const Sandbox* sandbox = sandbox_for(toolkit, recipe);
  const fs::path builds = sandbox != nullptr ? sandbox->builds() : cache_folder() / "builds";
  const std::string key = key_of(toolkit, recipe);
  const fs::path header_list = builds / (key + ".headers");
  if (fs::exists(header_list)) {
    const fs::path entry = builds / entry_for(key, recipe, read_file(header_list));
    const auto kept = [&](const std::string& output) { return fs::exists(entry / output); };
    if (kept("log") && kept("built-in") && std::ranges::all_of(recipe.outputs, kept)) {
      return reuse(entry, header_list);
    }
    fs::remove_all(entry);  // a cleaner took part of it
  }

  const TemporaryFolder scratch(builds);
  const fs::path staged = scratch.path() / "kept";
  write_file(staged / "built-in", scratch.path().string());
  Build result = run_recipe(toolkit, recipe, scratch.path());
  if (!result.succeeded) return result;

  write_file(staged / "log", result.log);
  for (const std::string& output : recipe.outputs) {
    fs::create_directories((staged / output).parent_path());
    fs::rename(scratch.path() / output, staged / output);
  }
  const std::string headers = headers_read(scratch.path(), recipe);
  const bool repeatable = !changed_since(recipe, headers, staged / "built-in");
  const fs::path entry =
      builds / entry_for(repeatable ? key : scratch.path().string(), recipe, headers);
  std::error_code lost_race;  // then another pmpp has just stored the same build
  fs::rename(staged, entry, lost_race);
  write_file(header_list, headers);
  if (sandbox == nullptr) trim_cache();
  return reuse(entry, header_list);
}

}  // namespace pmpp
