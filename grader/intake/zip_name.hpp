#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "grader/support/files.hpp"

namespace pmpp {

/// The bytes of the name in the zip entry whose data begins at `data_offset`. libarchive gives no
/// name at all if one is marked as UTF-8 and is not, and the name says whose the file is.
std::optional<std::string> raw_zip_name(const fs::path& zip, std::uint64_t data_offset);

}  // namespace pmpp
