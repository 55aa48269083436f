#pragma once

#include <map>
#include <string>

#include "grader/support/files.hpp"

namespace pmpp::authoring {

struct BundledFile {
  std::string contents;
  bool is_program = false;
};

/// Files by relative path, to be written together.
using Bundle = std::map<fs::path, BundledFile>;

void add_file(Bundle& bundle, const fs::path& file, const fs::path& name);
/// Everything in `folder`, under `name`. Links are followed.
void add_folder(Bundle& bundle, const fs::path& folder, const fs::path& name);

/// Throws a UsageError unless the name ends in .zip, so that nothing else is ever replaced.
void require_zip_name(const fs::path& out);
void write_zip(const Bundle& bundle, const fs::path& out);
/// Throws a UsageError unless `out` is new or empty. It appears whole or not at all.
void write_folder(const Bundle& bundle, const fs::path& out);

/// Of a folder that may not exist yet: absolute, with no link and no final slash.
fs::path full_path(const fs::path& folder);

}  // namespace pmpp::authoring
