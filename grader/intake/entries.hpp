#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

// One way to go through a folder or an archive. Links are never followed.
namespace pmpp {

struct Entry {
  enum class Kind { file, folder, link };
  /// The parts of its path, in valid UTF-8. They may include "..", which stands for a root too.
  std::vector<std::string> parts;
  Kind kind = Kind::file;
  bool in_archive = false;
  std::uint64_t size = 0;  // as declared
  /// Copies it to a new file and gives its true size, but stops soon after `limit` bytes.
  std::function<std::uint64_t(const fs::path& target, std::uint64_t limit)> save;
};

/// An archive cannot be read, as opposed to a disk being full.
struct DamagedArchive {
  std::string reason;
};

bool is_archive_name(std::string_view name);
/// "lab" for "lab.tar.gz"
std::string archive_stem(std::string_view name);

/// Bytes that are no printable UTF-8 become %XX, so that different names stay different.
std::string readable_name(std::string_view name);

/// Hidden folders, and what `skipped` names, are not entered.
void for_each_entry(const fs::path& folder_or_archive, const std::function<void(Entry&)>& visit,
                    const fs::path& skipped = {});

}  // namespace pmpp
