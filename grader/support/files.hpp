#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace pmpp {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Throws an Error that names the file if it is unreadable, no regular file, or over `limit`.
std::string read_file(const fs::path& path, std::size_t limit = std::size_t{256} << 20);

/// Creates the folder if needed. Readers see the old contents or the new, never a part.
void write_file(const fs::path& path, std::string_view contents);

/// A new folder that is removed with its contents, also when pmpp is interrupted.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }
  static void remove_all_now();

 private:
  fs::path path_;
};

/// `path` as a user in the current folder would write it.
std::string display_path(const fs::path& path);

}  // namespace pmpp
