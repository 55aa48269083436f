#include "grader/simulator/runtime/host_lines.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>

#include "grader/support/files.hpp"

namespace pmpp::simulator {
namespace {

const link_map* file_holding(const void* code) {
  Dl_info ignored;
  void* file = nullptr;
  return dladdr1(code, &ignored, &file, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(file)
                                                              : nullptr;
}

Dwarf* open_tables(const std::string& file) {
  const Descriptor descriptor(open(file.empty() ? "/proc/self/exe" : file.c_str(), O_RDONLY));
  return dwarf_begin(descriptor.get(), DWARF_C_READ);  // it has read its sections on return
}

int number_in(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(entry, name, &attribute), &value);
  return static_cast<int>(value);
}

// The lines that an address belongs to: each inlined call, outermost first, and then its own.
std::vector<SourceLine> lines_of(Dwarf* tables, Dwarf_Addr address) {
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  Dwarf_Attribute attribute;
  if (tables == nullptr || dwarf_addrdie(tables, address, &unit) == nullptr) return {};
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));

  std::vector<SourceLine> lines;
  const auto add = [&](const char* file, int line) {
    if (file != nullptr) lines.push_back({fs::path(folder ? folder : "") / file, line});
  };
  Dwarf_Die scope;
  for (int missing = dwarf_child(&unit, &scope); missing == 0;) {
    if (dwarf_haspc(&scope, address) != 1) {
      missing = dwarf_siblingof(&scope, &scope);
      continue;
    }
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
      add(dwarf_filesrc(files, number_in(&scope, DW_AT_call_file), nullptr, nullptr),
          number_in(&scope, DW_AT_call_line));
    }
    missing = dwarf_child(&scope, &scope);
  }
  int line = 0;
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  if (dwarf_lineno(row, &line) == 0) add(dwarf_linesrc(row, nullptr, nullptr), line);
  return lines;
}

}  // namespace

void HostLines::set_student_folders(const std::vector<std::string>& folders) {
  if (folders == folders_) return;
  folders_ = folders;
  forget();
}

void HostLines::forget() {
  for (const auto& [file, tables] : tables_) dwarf_end(tables);
  tables_.clear();
  lines_.clear();
}

SourceLine HostLines::current() {
  struct Search {
    HostLines* lines;
    SourceLine found;
  } search{this};
  const auto visit = [](_Unwind_Context* frame, void* context) {
    auto& [lines, found] = *static_cast<Search*>(context);
    int was_interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(frame, &was_interrupted);
    found = lines->line_at(was_interrupted != 0 ? next : next - 1);
    return found.line == 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &search);
  return search.found;
}

const SourceLine& HostLines::line_at(std::uintptr_t address) {
  const auto [entry, is_new] = lines_.try_emplace(address);
  if (is_new) entry->second = look_up(address);
  return entry->second;
}

SourceLine HostLines::look_up(std::uintptr_t address) {
  static const link_map* const ours = file_holding(&ours);
  const link_map* file = file_holding(reinterpret_cast<const void*>(address));
  if (file == nullptr || file == ours) return {};
  const auto [tables, is_new] = tables_.try_emplace(file->l_name);
  if (is_new) tables->second = open_tables(tables->first);

  SourceLine innermost;
  for (const SourceLine& line : lines_of(tables->second, address - file->l_addr)) {
    const auto holds = [&](const std::string& folder) { return line.file.starts_with(folder); };
    if (std::ranges::any_of(folders_, holds)) innermost = line;
  }
  return innermost;
}

}  // namespace pmpp::simulator
