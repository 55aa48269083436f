#pragma once

#include "grader/intake/entries.hpp"

namespace pmpp {

/// Why one student's files are not taken.
struct Refusal {
  std::string reason;
};

bool is_cuda_source(std::string_view name);
bool is_header(std::string_view name);

/// Keeps the sources and headers among one student's entries, within the limits.
class Unpacker {
 public:
  /// `parts` is the entry's path below `folder`. Throws a Refusal.
  void take(Entry& entry, const std::vector<std::string>& parts, const fs::path& folder,
            int depth = 0);

 private:
  void open_archive(Entry& entry, const fs::path& target, int depth);

  std::size_t entries_ = 0;
  std::uint64_t unpacked_bytes_ = 0;
  std::uint64_t kept_bytes_ = 0;
};

/// Does the same for all of one student's folder or archive. Returns why it is refused, or nothing.
std::string unpack_student(const fs::path& folder_or_archive, const fs::path& target);

}  // namespace pmpp
