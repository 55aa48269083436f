#include "grader/cases/element.hpp"

#include <fmt/core.h>

#include <numeric>

namespace pmpp {
namespace {

template <class Visitor>
auto with_type(Type type, Visitor visit) {
  switch (type) {
    case Type::u8:
      return visit(std::uint8_t{});
    case Type::i32:
      return visit(int{});
    case Type::u32:
      return visit(unsigned{});
    case Type::u64:
      return visit(std::uint64_t{});
    case Type::f32:
      return visit(float{});
    case Type::f64:
      break;
  }
  return visit(double{});
}

}  // namespace

const TypeFacts& facts_of(Type type) {
  static constexpr TypeFacts facts[] = {
      {1, "unsigned char", "|u1", false}, {4, "int", "<i4", false},
      {4, "unsigned", "<u4", false},      {8, "unsigned long long", "<u8", false},
      {4, "float", "<f4", true},          {8, "double", "<f8", true}};
  return facts[static_cast<int>(type)];
}

double read_element(const void* array, Type type, std::size_t index) {
  return with_type(type, [&]<class T>(T) -> double { return static_cast<const T*>(array)[index]; });
}

void write_element(void* array, Type type, std::size_t index, double value) {
  with_type(type, [&]<class T>(T) {
    static_cast<T*>(array)[index] =
        static_cast<T>(std::is_integral_v<T> ? std::round(value) : value);
  });
}

std::string format_element(double value, Type type) {
  if (std::isnan(value)) return "NaN";
  if (type == Type::f32) return fmt::format("{}", static_cast<float>(value));
  return type == Type::f64 ? fmt::format("{}", value) : fmt::format("{:.0f}", value);
}

std::size_t element_count(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

std::string format_index(const Extents& extents, std::size_t index) {
  std::string text;
  for (std::size_t i = extents.size(); i-- > 0;) {
    text.insert(0, fmt::format("[{}]", index % extents[i]));
    index /= extents[i];
  }
  return text;
}

}  // namespace pmpp
