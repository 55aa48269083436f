#include "grader/support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <set>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

std::mutex live_folders_mutex;
std::set<fs::path> live_folders;

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(fmt::format("Cannot create {}: {}.", folder.string(), error.message()));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw_errno("read " + display_path(path));
  if (!S_ISREG(status.st_mode)) throw Error(display_path(path) + " is not a regular file.");

  std::string contents;
  contents.reserve(std::min(static_cast<std::size_t>(status.st_size), limit));
  char buffer[1 << 16];
  while (const ssize_t count = read(file.get(), buffer, sizeof buffer)) {
    if (count < 0) throw_errno("read " + display_path(path));
    contents.append(buffer, count);
    if (contents.size() > limit) {
      throw Error(fmt::format("{} is larger than the limit of {}.", display_path(path),
                              format_bytes(limit)));
    }
  }
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  create_folder(fs::absolute(path).parent_path());
  const fs::path partial = fmt::format("{}.{}.part", path.string(), gettid());
  const Descriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  bool written = static_cast<bool>(file);
  while (written && !contents.empty()) {
    const ssize_t count = write(file.get(), contents.data(), contents.size());
    written = count > 0;
    if (written) contents.remove_prefix(count);
  }
  if (written && rename(partial.c_str(), path.c_str()) == 0) return;
  const int reason = errno;
  unlink(partial.c_str());
  errno = reason;
  throw_errno("write " + display_path(path));
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  create_folder(parent);
  std::string name = fs::canonical(parent) / "pmpp-XXXXXX";
  const std::lock_guard lock(live_folders_mutex);
  if (mkdtemp(name.data()) == nullptr) throw_errno("create a folder in " + parent.string());
  path_ = name;
  live_folders.insert(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  const std::lock_guard lock(live_folders_mutex);
  live_folders.erase(path_);
}

void TemporaryFolder::remove_all_now() {
  const std::lock_guard lock(live_folders_mutex);
  std::error_code ignored;
  for (const fs::path& folder : live_folders) fs::remove_all(folder, ignored);
}

std::string display_path(const fs::path& path) {
  std::error_code error;
  const fs::path relative = path.lexically_normal().lexically_relative(fs::current_path(error));
  return relative.empty() || *relative.begin() == ".." ? path.string() : relative.string();
}

}  // namespace pmpp
