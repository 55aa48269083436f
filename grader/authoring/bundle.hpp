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

}  // namespace pmpp::authoring
