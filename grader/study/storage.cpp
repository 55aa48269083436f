#include "grader/study/storage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <nlohmann/json.hpp>

#include "grader/support/text.hpp"

namespace pmpp::study {
namespace {

// Some network file systems cannot flush, and say so with EINVAL.
bool flush(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && (fsync(file.get()) == 0 || errno == EINVAL);
}

}  // namespace

Descriptor lock_folder(const fs::path& folder) {
  std::error_code reported_below;
  fs::create_directories(folder, reported_below);
  Descriptor lock(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock) throw_errno("write in " + display_path(folder));
  // Where the file system has no locks, writes are still whole.
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  return lock;
}

void write_durably(const fs::path& path, std::string_view contents) {
  const fs::path staged = path.string() + ".part";
  write_file(staged, contents);
  if (!flush(staged) || rename(staged.c_str(), path.c_str()) != 0) {
    const int reason = errno;
    unlink(staged.c_str());
    errno = reason;
    throw_errno("write " + display_path(path));
  }
  flush(path.parent_path());
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))};
}

fs::path dated_name(const fs::path& folder, const fs::path& file) {
  // Windows drives allow no colon.
  const std::string stem = file.stem().string() + '.' + replace_all(time_now(), ":", "");
  fs::path name = folder / (stem + file.extension().string());
  for (int repeat = 2; fs::exists(name); ++repeat)
    name = folder / fmt::format("{}-{}{}", stem, repeat, file.extension().string());
  return name;
}

nlohmann::json read_stored(const fs::path& file, int newest_format) {
  auto json = nlohmann::json::parse(read_file(file), nullptr, false, true);
  if (!json.is_object()) throw Damaged(display_path(file) + " is damaged: it is no JSON object.");
  if (!json.contains("format") || !json["format"].is_number_unsigned() || json["format"] == 0)
    throw Damaged(display_path(file) + " is damaged: it has no \"format\" number.");
  if (json["format"] > newest_format) {
    throw Error(display_path(file) + " was written by a newer pmpp, and is left as it is.",
                "Update pmpp.");
  }
  return json;
}

}  // namespace pmpp::study
