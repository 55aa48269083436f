#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "grader/sandbox/child/guards.hpp"
#include "grader/support/error.hpp"
#include "grader/support/files.hpp"

namespace pmpp::sandbox {
namespace {

// Debian 12's headers end at Landlock's second version.
constexpr std::uint64_t truncate_file = 1 << 14;
constexpr std::uint64_t control_device = 1 << 15;

constexpr std::uint64_t file_rights = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE |
                                      LANDLOCK_ACCESS_FS_READ_FILE | truncate_file | control_device;
constexpr std::uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t changing = reading | LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_file;

std::uint64_t known_rights() {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const int count = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  return (std::uint64_t{1} << count) - 1;
}

std::uint64_t rights_of(Grant::Kind kind) {
  if (kind == Grant::Kind::read) return reading | LANDLOCK_ACCESS_FS_EXECUTE;
  if (kind == Grant::Kind::device) return changing | control_device;
  return changing | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
         LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR;
}

}  // namespace

void restrict_files(const std::vector<Grant>& grants) {
  const landlock_ruleset_attr handled{.handled_access_fs = known_rights()};
  const Descriptor rules(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
  if (!rules) throw_errno("use Landlock");
  for (const auto& [kind, path] : grants) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!place) continue;
    const std::uint64_t possible = fs::is_directory(path) ? ~std::uint64_t{0} : file_rights;
    const landlock_path_beneath_attr rule{rights_of(kind) & possible & handled.handled_access_fs,
                                          place.get()};
    if (syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
      throw_errno("let the sandbox use " + path);
  }
  if (syscall(SYS_landlock_restrict_self, rules.get(), 0) != 0) throw_errno("enter the sandbox");
}

}  // namespace pmpp::sandbox
