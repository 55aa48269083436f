#include "grader/support/paths.hpp"

#include <cstdlib>

#include "grader/support/error.hpp"

namespace pmpp {
namespace {

fs::path installation() {
  static const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return prefix;
}

fs::path xdg_folder(const char* variable, const char* below_home) {
  const fs::path chosen = environment_value(variable);
  if (chosen.is_absolute()) return chosen / "pmpp";
  const fs::path home = environment_value("HOME");
  if (home.empty()) {
    throw Error("HOME is not set, so pmpp has nowhere to keep its files.",
                std::string("Set HOME or ") + variable + " to a folder that you can write to.");
  }
  return home / below_home / "pmpp";
}

}  // namespace

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path share_folder() {
  return installation() / "share/pmpp";
}

fs::path private_folder() {
  return installation() / "lib/pmpp";
}

fs::path cache_folder() {
  return xdg_folder("XDG_CACHE_HOME", ".cache");
}

fs::path user_data_folder() {
  return xdg_folder("XDG_DATA_HOME", ".local/share");
}

}  // namespace pmpp
