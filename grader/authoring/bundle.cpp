#include "grader/authoring/bundle.hpp"

namespace pmpp::authoring {

void add_file(Bundle& bundle, const fs::path& file, const fs::path& name) {
  bundle[name] = {read_file(file),
                  (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

void add_folder(Bundle& bundle, const fs::path& folder, const fs::path& name) {
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
    if (entry.is_regular_file())
      add_file(bundle, entry, name / entry.path().lexically_relative(folder));
  }
}

}  // namespace pmpp::authoring
