#include "grader/simulator/observers/names/debug_image.hpp"

#include <elf.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <string>
#include <unordered_map>

#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

class Assembler {
 public:
  DebugImage assemble(const ptx::Module& module) {
    image_.bytes.resize(sizeof(Elf64_Ehdr));
    for (const ptx::Section& section : module.sections) {
      const std::size_t start = image_.bytes.size();
      add_data(section.body);
      add_header(section.name, SHT_PROGBITS, start);
      if (headers_.size() == most_sections) break;
    }
    add_header(".shstrtab", SHT_STRTAB, image_.bytes.size());
    headers_.back().sh_size = section_names_.size();
    append(section_names_.data(), section_names_.size());
    finish_file();
    return std::move(image_);
  }

 private:
  static constexpr std::size_t most_sections = 64;

  void append(const void* data, std::size_t size) {
    const auto* first = static_cast<const char*>(data);
    image_.bytes.insert(image_.bytes.end(), first, first + size);
  }

  /// A number, `.section+offset` (sections start at zero), or a symbol.
  std::uint64_t value_of(std::string_view term) {
    if (std::isdigit(static_cast<unsigned char>(term[0])) != 0) return leading_number(term);
    if (term[0] == '.') return leading_number(term.substr(term.find('+') + 1));
    const auto [place, is_new] = addresses_.try_emplace(term, image_.symbols.size() + 1);
    if (is_new) image_.symbols.push_back(term);
    return place->second;
  }

  void add_data(std::string_view text) {
    const auto is_separator = [](char c) { return c <= ' ' || c == ','; };
    std::size_t width = 0;
    while (!text.empty()) {
      const std::size_t length = std::ranges::find_if(text, is_separator) - text.begin();
      const std::string_view term = text.substr(0, length);
      text.remove_prefix(std::min(length + 1, text.size()));
      if (term.starts_with("//")) {
        text.remove_prefix(std::min(text.find('\n'), text.size()));
      } else if (term.starts_with(".b")) {
        width = std::min<std::size_t>(leading_number(term.substr(2)) / 8, sizeof(std::uint64_t));
      } else if (!term.empty() && !term.ends_with(':')) {
        const std::uint64_t value = value_of(term);
        append(&value, width);
      }
    }
  }

  void add_header(std::string_view name, Elf64_Word type, std::size_t start) {
    headers_.push_back({.sh_name = static_cast<Elf64_Word>(section_names_.size()),
                        .sh_type = type,
                        .sh_offset = start,
                        .sh_size = image_.bytes.size() - start,
                        .sh_addralign = 1});
    section_names_.append(name).push_back('\0');
  }

  void finish_file() {
    image_.bytes.resize((image_.bytes.size() + 7) / 8 * 8);
    const auto count = static_cast<Elf64_Half>(headers_.size());
    const Elf64_Ehdr file{
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_version = EV_CURRENT,
        .e_shoff = image_.bytes.size(),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = count,
        .e_shstrndx = static_cast<Elf64_Half>(count - 1)};
    append(headers_.data(), count * sizeof(Elf64_Shdr));
    std::memcpy(image_.bytes.data(), &file, sizeof(file));
  }

  DebugImage image_;
  std::vector<Elf64_Shdr> headers_{Elf64_Shdr{}};
  std::string section_names_ = std::string(1, '\0');
  std::unordered_map<std::string_view, std::uint64_t> addresses_;
};

}  // namespace

DebugImage assemble_debug_image(const ptx::Module& module) {
  return Assembler().assemble(module);
}

}  // namespace pmpp::simulator
