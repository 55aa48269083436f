#include "grader/intake/unpacking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grader/intake/layout.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

// A whole checkout with its history and a build stays below these.
constexpr std::size_t most_entries = 50'000;
constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{2} << 30;
constexpr std::uint64_t most_kept_bytes = std::uint64_t{64} << 20;
constexpr int deepest_archive = 3;
constexpr std::size_t longest_part = 230;
constexpr std::size_t longest_path = 1000;

bool ends_in(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(
      endings, [&](std::string_view ending) { return lower_case(name).ends_with(ending); });
}

bool is_source(std::string_view name) {
  return is_cuda_source(name) || is_header(name);
}

// It may be included, or be an answer under the wrong ending. It may also be a huge log.
bool may_be_source(std::string_view name) {
  return ends_in(name, {".cpp", ".cc", ".cxx", ".c", ".txt", ".ipynb"});
}

// An archive can hold one name twice, or as both a file and a folder. Neither may hide the other.
fs::path free_place(const fs::path& folder, const std::vector<std::string>& parts) {
  const auto is_free = [&](fs::path path) {
    for (const std::string& part : parts) {
      if (fs::is_regular_file(path)) return false;
      path /= part;
    }
    return !fs::exists(path);
  };
  if (is_free(folder)) return folder / join(parts, "/");
  if (is_free(folder / "again")) return folder / "again" / join(parts, "/");
  throw Refusal{fmt::format("It holds {} more than twice.", join(parts, "/"))};
}

}  // namespace

bool is_cuda_source(std::string_view name) {
  return ends_in(name, {".cu"}) ||
         (ends_in(name, {".txt"}) &&
          ends_in(without_resubmission_mark(std::string(name)), {".cu.txt"}));
}

bool is_header(std::string_view name) {
  return ends_in(name, {".cuh", ".h", ".hpp", ".hh", ".hxx", ".inc", ".inl", ".tpp"});
}

void Unpacker::take(Entry& entry, const std::vector<std::string>& parts, const fs::path& folder,
                    int depth) {
  const std::string path = printable(join(parts, "/"), 200);
  unpacked_bytes_ += entry.in_archive ? std::min(entry.size, most_unpacked_bytes + 1) : 0;
  if (++entries_ > most_entries)
    throw Refusal{fmt::format("It holds more than {} files.", format_count(most_entries))};
  if (unpacked_bytes_ > most_unpacked_bytes)
    throw Refusal{fmt::format("It unpacks to more than {}.", format_bytes(most_unpacked_bytes))};
  if (std::ranges::count(parts, "..") > 0)
    throw Refusal{fmt::format("{} lies outside its folder.", path)};
  if (parts.empty() || is_litter(parts) || entry.kind == Entry::Kind::folder) return;

  const bool has_room = entry.kind == Entry::Kind::file && entry.size <= most_kept_bytes / 16 &&
                        kept_bytes_ <= most_kept_bytes / 2;
  const bool is_kept = is_source(parts.back()) || (has_room && may_be_source(parts.back()));
  const bool wanted = is_kept || is_archive_name(parts.back());
  if (entry.kind == Entry::Kind::link && (wanted || entry.in_archive))
    throw Refusal{fmt::format("{} is a link, not a file.", path)};
  if (!wanted) return;
  const auto too_long = [](const std::string& part) { return part.size() > longest_part; };
  if (std::ranges::any_of(parts, too_long) || join(parts, "/").size() > longest_path)
    throw Refusal{fmt::format("The name {} is too long.", path)};

  const fs::path target = free_place(folder, parts);
  try {
    if (!is_kept) return open_archive(entry, target, depth + 1);
    kept_bytes_ += entry.save(target, most_kept_bytes - kept_bytes_);
  } catch (const DamagedArchive& damage) {
    // A compressed data file among the sources is no archive, and no loss.
    if (ends_in(path, {".gz"}) && !contains(lower_case(path), ".tar") && !ends_in(path, {".cu.gz"}))
      return;
    throw Refusal{fmt::format("{} cannot be unpacked: {}.", path, damage.reason)};
  }
  if (kept_bytes_ > most_kept_bytes)
    throw Refusal{fmt::format("Its sources come to more than {}.", format_bytes(most_kept_bytes))};
}

void Unpacker::open_archive(Entry& entry, const fs::path& target, int depth) {
  if (depth > deepest_archive)
    throw Refusal{fmt::format("It has archives nested more than {} deep.", deepest_archive)};
  constexpr std::uint64_t largest = std::uint64_t{256} << 20;
  const TemporaryFolder scratch;
  const fs::path file = scratch.path() / "archive";
  if (entry.save(file, largest) > largest)
    throw Refusal{fmt::format("It holds an archive of more than {}.", format_bytes(largest))};
  for_each_entry(file, [&](Entry& inner) { take(inner, inner.parts, target, depth); });
}

std::string unpack_student(const fs::path& folder_or_archive, const fs::path& target) {
  fs::create_directories(target);
  Unpacker unpacker;
  try {
    for_each_entry(folder_or_archive,
                   [&](Entry& entry) { unpacker.take(entry, entry.parts, target); });
  } catch (const Refusal& refusal) {
    return refusal.reason;
  } catch (const DamagedArchive& damage) {
    return fmt::format("It cannot be unpacked: {}.", damage.reason);
  }
  return {};
}

}  // namespace pmpp
