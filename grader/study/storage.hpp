#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "grader/support/error.hpp"
#include "grader/support/files.hpp"

// Keeping what cannot be made again: a student's work and progress.
namespace pmpp::study {

/// Waits for any other pmpp that holds the folder's lock. It ends with its process, however that
/// ends.
Descriptor lock_folder(const fs::path& folder);

/// Like write_file, but the contents are on the disk before they replace the old ones.
void write_durably(const fs::path& path, std::string_view contents);

/// "2027-01-04T08:30:00Z"
std::string time_now();

/// A name in `folder` that is not taken: the file's own, with the time before its extension.
fs::path dated_name(const fs::path& folder, const fs::path& file);

/// A stored file that no pmpp can have written.
class Damaged : public Error {
 public:
  using Error::Error;
};

/// A JSON object with a "format" of 1 to `newest_format`. Throws Damaged if it is none, and a plain
/// Error if it cannot be read or a newer pmpp wrote it.
nlohmann::json read_stored(const fs::path& file, int newest_format);

}  // namespace pmpp::study
