#include "grader/intake/entries.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <fstream>
#include <memory>

#include "grader/intake/utf8_locale.hpp"
#include "grader/intake/zip_name.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::string_view archive_endings[] = {
    ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tar", ".zip", ".7z", ".rar", ".gz"};

std::vector<std::string> parts_of(std::string_view path) {
  const std::string slashed = replace_all(path, "\\", "/");  // as Windows' own tools write them
  std::vector<std::string> parts;
  if (slashed.starts_with('/') || slashed.find(":/") == 1) parts.emplace_back("..");
  for (const std::string_view part : split(slashed, '/')) {
    if (!part.empty() && part != ".") parts.push_back(readable_name(part));
  }
  return parts;
}

[[noreturn]] void throw_damage(archive* reader) {
  const char* reason = archive_error_string(reader);
  throw DamagedArchive{reason != nullptr ? reason : "it is cut short"};
}

std::uint64_t save_data(archive* reader, const fs::path& target, std::uint64_t limit) {
  fs::create_directories(target.parent_path());
  std::ofstream file(target, std::ios::binary);
  std::uint64_t size = 0;
  char buffer[1 << 16];
  while (size <= limit) {
    const la_ssize_t count = archive_read_data(reader, buffer, sizeof buffer);
    if (count < 0) throw_damage(reader);
    if (count == 0) break;
    file.write(buffer, count);
    size += count;
  }
  if (!file.flush()) throw_errno("write " + display_path(target));
  return size;
}

std::string path_of(archive_entry* header, archive* reader, const fs::path& file) {
  if (const char* path = archive_entry_pathname(header)) return path;
  const std::optional<std::string> raw = raw_zip_name(file, archive_filter_bytes(reader, 0));
  if (!raw) throw_damage(reader);
  return *raw;
}

void walk_archive(const fs::path& file, const std::function<void(Entry&)>& visit) {
  const Utf8Locale locale;
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_read_new(), archive_read_free);
  archive* reader = owner.get();
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd}) {
    support(reader);
  }
  if (archive_read_open_filename(reader, file.c_str(), 1 << 16) != ARCHIVE_OK) throw_damage(reader);
  archive_entry* header = nullptr;
  for (int status = archive_read_next_header(reader, &header); status != ARCHIVE_EOF;
       status = archive_read_next_header(reader, &header)) {
    if (status < ARCHIVE_WARN) throw_damage(reader);
    const std::string path = path_of(header, reader, file);
    // A zip may mark a folder only by its name, which libarchive may not have had.
    const auto type = path.ends_with('/') && archive_entry_pathname(header) == nullptr
                          ? AE_IFDIR
                          : archive_entry_filetype(header);
    const bool is_file = type == AE_IFREG && archive_entry_hardlink(header) == nullptr;
    Entry entry{parts_of(path),
                is_file            ? Entry::Kind::file
                : type == AE_IFDIR ? Entry::Kind::folder
                                   : Entry::Kind::link,
                true, static_cast<std::uint64_t>(archive_entry_size(header)),
                std::bind_front(save_data, reader)};
    if (!entry.parts.empty()) visit(entry);
  }
}

void walk_folder(const fs::path& root, const std::function<void(Entry&)>& visit,
                 const fs::path& skipped) {
  std::error_code absent;
  for (fs::recursive_directory_iterator at(root), end; at != end; ++at) {
    const fs::file_status status = at->symlink_status();
    Entry entry{parts_of(at->path().lexically_relative(root).string()), Entry::Kind::link};
    if (fs::is_directory(status)) {
      entry.kind = Entry::Kind::folder;
      if (at->path().filename().string().starts_with('.') || fs::equivalent(*at, skipped, absent)) {
        at.disable_recursion_pending();
        continue;
      }
    } else if (fs::is_regular_file(status)) {
      entry.kind = Entry::Kind::file;
      entry.size = at->file_size();
      entry.save = [&](const fs::path& target, std::uint64_t limit) {
        if (entry.size <= limit) write_file(target, read_file(*at, limit));
        return entry.size;
      };
    }
    if (!entry.parts.empty()) visit(entry);
  }
}

}  // namespace

std::string archive_stem(std::string_view name) {
  for (const std::string_view ending : archive_endings) {
    if (lower_case(name).ends_with(ending))
      return std::string(name.substr(0, name.size() - ending.size()));
  }
  return std::string(name);
}

bool is_archive_name(std::string_view name) {
  return archive_stem(name).size() < name.size();
}

std::string readable_name(std::string_view name) {
  if (printable(name) == name) return std::string(name);
  std::string text;
  for (const unsigned char byte : name) {
    text += byte >= ' ' && byte <= '~' ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return text;
}

void for_each_entry(const fs::path& folder_or_archive, const std::function<void(Entry&)>& visit,
                    const fs::path& skipped) {
  if (fs::is_directory(folder_or_archive)) return walk_folder(folder_or_archive, visit, skipped);
  walk_archive(folder_or_archive, visit);
}

}  // namespace pmpp
