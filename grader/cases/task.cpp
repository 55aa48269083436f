#include "grader/cases/task.hpp"

#include <fmt/core.h>

#include <bit>

#include "grader/cases/element.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

std::int64_t within(const SizeRange& range, std::int64_t size) {
  size = std::clamp(size, range.min, range.max);
  size = (size + range.multiple_of - 1) / range.multiple_of * range.multiple_of;
  return range.power_of_two ? std::bit_ceil<std::uint64_t>(size) : size;
}

Case make_case(const Task& task, Shape shape, Tier tier) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < shape.sizes.size(); ++i) {
    const SizeRange& range = task.description.sizes.at(i);
    shape.sizes[i] = within(range, shape.sizes[i]);
    parts.push_back(fmt::format("{} = {}", range.name, format_count(shape.sizes[i])));
  }
  std::string name = join(parts, ", ");
  if (!shape.variant.empty()) name += fmt::format(" ({})", shape.variant);
  if (tier == Tier::golden) name += " (golden)";
  return {shape, tier, name, task.problem->work(shape)};
}

}  // namespace

std::vector<Case> plan_cases(const Task& task) {
  const Description& description = task.description;
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Shape>& shapes, Tier tier) {
    for (const Shape& shape : shapes) {
      Case next = make_case(task, shape, tier);
      const auto same = [&](const Case& earlier) { return earlier.name == next.name; };
      if (tier == Tier::counted || std::ranges::none_of(cases, same))
        cases.push_back(std::move(next));
    }
  };
  add({description.golden}, Tier::golden);
  // The stored files are no case for an exercise whose promise rules their sizes out.
  if (cases.front().shape.sizes != description.golden.sizes) cases.clear();
  add(description.small, Tier::small);
  add({description.counted}, Tier::counted);
  add(description.medium, Tier::medium);
  add(description.large, Tier::large);
  std::ranges::stable_sort(cases, {}, [](const Case& planned) {
    return std::pair(std::max(planned.tier, Tier::small), planned.effort());
  });
  return cases;
}

std::string promise_text(const SizeRange& range) {
  if (range.min == range.max) return fmt::format("{} = {}", range.name, format_count(range.min));
  std::string text = fmt::format("{} <= {} <= {}", format_count(within(range, range.min)),
                                 range.name, format_count(range.max));
  if (range.multiple_of > 1) text += fmt::format(", a multiple of {}", range.multiple_of);
  if (range.power_of_two) text += ", a power of two";
  return text;
}

std::string type_text(const Parameter& parameter) {
  return fmt::format("{}{}{}", parameter.role == Role::input ? "const " : "",
                     facts_of(parameter.type).c_name, parameter.role == Role::scalar ? "" : "*");
}

std::string declaration_text(const Task& task) {
  std::vector<std::string> parameters;
  parameters.reserve(task.description.parameters.size());
  for (const Parameter& parameter : task.description.parameters) {
    parameters.push_back(type_text(parameter) + ' ' + parameter.name);
  }
  return fmt::format("extern \"C\" void solve({})", join(parameters, ", "));
}

}  // namespace pmpp
