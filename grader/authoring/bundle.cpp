#include "grader/authoring/bundle.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <ctime>
#include <memory>

#include "grader/intake/utf8_locale.hpp"
#include "grader/support/error.hpp"
#include "grader/support/text.hpp"

namespace pmpp::authoring {
namespace {

la_ssize_t append_to_string(archive*, void* text, const void* bytes, std::size_t count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
  return count;
}

std::string zipped(const Bundle& bundle) {
  const Utf8Locale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> owner(archive_write_new(), archive_write_free);
  archive* writer = owner.get();
  const auto require = [&](la_ssize_t status) {
    if (status >= ARCHIVE_OK) return;
    const char* reason = archive_error_string(writer);
    throw Error(
        fmt::format("Cannot make the zip file: {}.", reason != nullptr ? reason : "unknown"));
  };
  require(archive_write_set_format_zip(writer));
  require(archive_write_set_options(writer, "zip:compression-level=3"));
  require(archive_write_set_bytes_in_last_block(writer, 1));
  require(archive_write_open(writer, &bytes, nullptr, append_to_string, nullptr));
  for (const auto& [name, file] : bundle) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.is_program ? 0755 : 0644));
    archive_entry_set_size(entry.get(), file.contents.size());
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    require(archive_write_header(writer, entry.get()));
    require(archive_write_data(writer, file.contents.data(), file.contents.size()));
  }
  require(archive_write_close(writer));
  return bytes;
}

}  // namespace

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

void require_zip_name(const fs::path& out) {
  if (lower_case(out.extension().string()) != ".zip" || fs::is_directory(out))
    throw UsageError("--out must name a file that ends in .zip.");
}

void write_zip(const Bundle& bundle, const fs::path& out) {
  require_zip_name(out);
  write_file(out, zipped(bundle));
}

void write_folder(const Bundle& bundle, const fs::path& out) {
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out))) {
    throw UsageError(display_path(out) + " exists, and pmpp leaves it alone.",
                     "Give --out a new folder, or a name that ends in .zip.");
  }
  const fs::path target = full_path(out);
  const TemporaryFolder scratch(target.parent_path());
  for (const auto& [name, file] : bundle) write_file(scratch.path() / "all" / name, file.contents);
  fs::rename(scratch.path() / "all", target);
}

fs::path full_path(const fs::path& folder) {
  const fs::path path = fs::weakly_canonical(fs::absolute(folder));
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace pmpp::authoring
