#include "grader/simulator/observers/names/debug_info.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libelf.h>

#include <functional>
#include <span>

namespace pmpp::simulator {
namespace {

constexpr unsigned any_depth = 64;

/// Visits the entries below `parent`, down to `depth` levels.
void walk(Dwarf_Die& parent, unsigned depth, const std::function<void(Dwarf_Die&)>& visit) {
  Dwarf_Die entry;
  if (depth == 0 || dwarf_child(&parent, &entry) != 0) return;
  do {
    visit(entry);
    walk(entry, depth - 1, visit);
  } while (dwarf_siblingof(&entry, &entry) == 0);
}

std::string_view text_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  return text == nullptr ? "" : text;
}

std::uint64_t number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  return dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &number) == 0 ? number : 0;
}

TypeId type_of(Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  const bool found =
      dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) != nullptr;
  return found ? dwarf_dieoffset(&type) : 0;
}

std::span<Dwarf_Op> expression_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&entry, name, &attribute), &steps, &count) != 0) return {};
  return {steps, count};
}

Declaration declaration_of(Dwarf_Die& entry, std::uint64_t offset = 0) {
  return {std::string(text_of(entry, DW_AT_name)), type_of(entry), offset,
          static_cast<int>(number_of(entry, DW_AT_decl_line))};
}

bool is_variable(Dwarf_Die& entry) {
  return dwarf_tag(&entry) == DW_TAG_variable || dwarf_tag(&entry) == DW_TAG_formal_parameter;
}

/// nvcc numbers a register by reading its name as one big-endian integer.
bool lives_in_register(Dwarf_Die& entry, std::string_view name) {
  std::uint64_t number = 0;
  for (const char c : name) number = number << 8 | static_cast<unsigned char>(c);
  Dwarf_Attribute attribute;
  if (dwarf_attr(&entry, DW_AT_location, &attribute) == nullptr) return false;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  for (std::ptrdiff_t next = 0;
       (next = dwarf_getlocations(&attribute, next, &base, &start, &end, &steps, &count)) > 0;) {
    if (count == 1 && steps->atom == DW_OP_regx && steps->number == number) return true;
  }
  return false;
}

void add_part(DataType& type, Dwarf_Die& part) {
  const int tag = dwarf_tag(&part);
  if (tag == DW_TAG_subrange_type) {
    const bool has_bound = dwarf_hasattr(&part, DW_AT_upper_bound) != 0;
    type.counts.push_back(has_bound ? number_of(part, DW_AT_upper_bound) + 1
                                    : number_of(part, DW_AT_count));
  } else if (tag == DW_TAG_member || tag == DW_TAG_inheritance) {
    if (dwarf_hasattr(&part, DW_AT_declaration) != 0) return;  // static
    const std::span<Dwarf_Op> place = expression_of(part, DW_AT_data_member_location);
    type.members.push_back(declaration_of(part, place.empty() ? 0 : place[0].number));
  }
}

DataType::Kind kind_of(Dwarf_Die& type) {
  switch (dwarf_tag(&type)) {
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return DataType::Kind::pointer;
    case DW_TAG_array_type:
      return DataType::Kind::array;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      return DataType::Kind::record;
    default:
      return DataType::Kind::other;
  }
}

}  // namespace

void DebugInfo::Closer::operator()(Elf* elf) const {
  elf_end(elf);
}

void DebugInfo::Closer::operator()(Dwarf* dwarf) const {
  dwarf_end(dwarf);
}

DebugInfo::DebugInfo(const ptx::Module& module) : image_(assemble_debug_image(module)) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(image_.bytes.data(), image_.bytes.size()));
  if (elf_) dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
  if (!dwarf_) return;

  const auto index = [&](Dwarf_Die& entry) {
    if (dwarf_tag(&entry) == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_low_pc) != 0) {
      const std::string_view symbol = text_of(entry, DW_AT_MIPS_linkage_name);
      functions_[symbol.empty() ? text_of(entry, DW_AT_name) : symbol] = dwarf_dieoffset(&entry);
    }
    if (!is_variable(entry)) return;
    const std::span<Dwarf_Op> place = expression_of(entry, DW_AT_location);
    const bool has_offset = place.size() == 2 && place[1].atom == DW_OP_plus_uconst;
    if ((place.size() != 1 && !has_offset) || place[0].atom != DW_OP_addr) return;
    if (place[0].number - 1 >= image_.symbols.size()) return;
    variables_[image_.symbols[place[0].number - 1]].push_back(
        {dwarf_dieoffset(&entry), has_offset ? place[1].number : 0});
  };
  Dwarf_CU* unit = nullptr;
  Dwarf_Die root;
  while (dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
    if (root.addr != nullptr) walk(root, any_depth, index);
  }
}

std::vector<Declaration> DebugInfo::variables_at(std::string_view symbol) const {
  const auto found = variables_.find(symbol);
  if (found == variables_.end()) return {};
  std::vector<Declaration> variables;
  for (const Placement& placement : found->second) {
    Dwarf_Die entry;
    if (dwarf_offdie(dwarf_.get(), placement.entry, &entry) == nullptr) continue;
    variables.push_back(declaration_of(entry, placement.offset));
  }
  return variables;
}

std::vector<Declaration> DebugInfo::parameters(std::string_view function) const {
  const auto found = functions_.find(function);
  Dwarf_Die root;
  if (found == functions_.end() || !dwarf_offdie(dwarf_.get(), found->second, &root)) return {};
  std::vector<Declaration> parameters;
  walk(root, 1, [&](Dwarf_Die& entry) {
    if (dwarf_tag(&entry) == DW_TAG_formal_parameter) parameters.push_back(declaration_of(entry));
  });
  return parameters;
}

Declaration DebugInfo::variable_in(std::string_view function, std::string_view name) const {
  const auto found = functions_.find(function);
  Dwarf_Die root;
  if (found == functions_.end() || !dwarf_offdie(dwarf_.get(), found->second, &root)) return {};
  Declaration variable;
  walk(root, any_depth, [&](Dwarf_Die& entry) {
    if (variable.name.empty() && is_variable(entry) && lives_in_register(entry, name)) {
      variable = declaration_of(entry);
    }
  });
  return variable;
}

DataType DebugInfo::type(TypeId id) const {
  Dwarf_Die entry;
  if (id == 0 || dwarf_offdie(dwarf_.get(), id, &entry) == nullptr) return {};
  if (dwarf_peel_type(&entry, &entry) != 0) return {};
  DataType type{.kind = kind_of(entry), .element = type_of(entry)};
  if (dwarf_aggregate_size(&entry, &type.size) != 0) type.size = 0;
  walk(entry, 1, [&](Dwarf_Die& part) { add_part(type, part); });
  return type;
}

}  // namespace pmpp::simulator
