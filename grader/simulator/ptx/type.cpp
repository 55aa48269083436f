#include "grader/simulator/ptx/type.hpp"

#include <array>

namespace pmpp::simulator {
namespace {

struct TypeRow {
  std::string_view name;
  unsigned size;
};

// In the order of the enumerations.
constexpr std::array<TypeRow, 21> types{{
    {"pred", 0}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8},  {"b128", 16}, {"u8", 1},
    {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2},  {"s32", 4},   {"s64", 8},
    {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4}, {"f32", 4},   {"f64", 8},
}};
constexpr std::array<std::string_view, 6> spaces{"generic",  "global", "shared",
                                                 "constant", "local",  "parameter"};

}  // namespace

std::optional<Type> parse_type(std::string_view name) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].name == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::optional<Space> parse_space(std::string_view name) {
  if (name == "global") return Space::global;
  if (name == "shared" || name == "shared::cta") return Space::shared;
  if (name == "const") return Space::constant;
  if (name == "local") return Space::local;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::parameter;
  return std::nullopt;
}

std::string_view name_of(Space space) {
  return spaces[static_cast<std::size_t>(space)];
}

unsigned size_of(Type type) {
  return types[static_cast<std::size_t>(type)].size;
}

}  // namespace pmpp::simulator
