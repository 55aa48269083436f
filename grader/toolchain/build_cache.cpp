#include "grader/toolchain/build_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "grader/support/hash.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/cache_limit.hpp"
#include "grader/toolchain/make_rules.hpp"

// A recipe's key names a list of the headers that it last read. That key and the state of those
// headers together name the folder of outputs, which never changes once it exists.
namespace pmpp {
namespace {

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

FileStates states_of(const Recipe& recipe, std::string_view headers) {
  FileStates states;
  for (const std::string_view header : split(headers, '\n')) {
    const fs::path file = real_path(recipe, header);
    states[file] = state_of(file);
  }
  return states;
}

std::string entry_for(const std::string& key, const FileStates& headers) {
  std::vector<std::string_view> parts{key};
  for (const auto& [file, state] : headers) parts.insert(parts.end(), {file, state});
  return digest(parts);
}

std::string headers_read(const fs::path& folder, const Recipe& recipe) {
  std::set<std::string> headers;
  for (std::size_t i = 0; i < recipe.commands.size(); ++i) {
    const fs::path rules = folder / fmt::format("{}.d", i);
    if (!fs::exists(rules)) continue;
    for (const std::string& header : headers_in(read_file(rules))) {
      if (header.starts_with('/') || !recipe.files.contains(fs::path(header).lexically_normal()))
        headers.insert(header);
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

Build reuse(const fs::path& entry, const fs::path& header_list, FileStates headers) {
  std::error_code ignored;
  for (const fs::path& used : {entry, header_list}) {
    fs::last_write_time(used, fs::file_time_type::clock::now(), ignored);
  }
  return {.succeeded = true,
          .log = read_file(entry / "log"),
          .folder = entry,
          .built_in = read_file(entry / "built-in"),
          .headers = std::move(headers)};
}

}  // namespace

Build build_once(const Toolkit& toolkit, const Recipe& recipe,
                 const std::function<Build(const fs::path&)>& run, const fs::path& private_folder) {
  const fs::path builds = private_folder.empty() ? cache_folder() / "builds" : private_folder;
  const std::string key = key_of(toolkit, recipe);
  const fs::path header_list = builds / (key + ".headers");
  if (fs::exists(header_list)) {
    FileStates headers = states_of(recipe, read_file(header_list));
    const fs::path entry = builds / entry_for(key, headers);
    const bool is_there = fs::exists(entry);
    const auto kept = [&](const std::string& output) { return fs::exists(entry / output); };
    if (is_there && kept("log") && kept("built-in") && std::ranges::all_of(recipe.outputs, kept)) {
      return reuse(entry, header_list, std::move(headers));
    }
    if (is_there) fs::remove_all(entry);  // a cleaner took part of it
  }

  const TemporaryFolder scratch(builds);
  const fs::path staged = scratch.path() / "kept";
  write_file(staged / "built-in", scratch.path().string());
  for (const auto& [name, contents] : recipe.files) write_file(scratch.path() / name, contents);
  for (const auto& [name, target] : recipe.links)
    fs::create_symlink(fs::absolute(target), scratch.path() / name);
  Build result = run(scratch.path());
  if (!result.succeeded) return result;

  const std::string names = headers_read(scratch.path(), recipe);
  write_file(staged / "log", result.log);
  for (const std::string& output : recipe.outputs) {
    fs::create_directories((staged / output).parent_path());
    fs::rename(scratch.path() / output, staged / output);
  }
  FileStates headers = states_of(recipe, names);
  const bool repeatable = !changed_since(recipe, names, staged / "built-in");
  const fs::path entry = builds / entry_for(repeatable ? key : scratch.path().string(), headers);
  std::error_code lost_race;  // then another pmpp has just stored the same build
  fs::rename(staged, entry, lost_race);
  write_file(header_list, names);
  if (private_folder.empty()) trim_cache();
  return reuse(entry, header_list, repeatable ? std::move(headers) : FileStates());
}

}  // namespace pmpp
