#include "grader/cases/instance.hpp"

#include "grader/cases/element.hpp"
#include "grader/cases/huge_pages.hpp"
#include "grader/problems/picture.hpp"
#include "grader/support/hash.hpp"

namespace pmpp {
namespace {

constexpr std::size_t sliding_slack = 4096;
// Keeps every window 4-byte aligned, which lets the worker compare words instead of bytes.
constexpr std::size_t window_step = 4;

class Builder final : public CaseBuilder {
 public:
  Builder(Instance& instance, std::vector<ArgumentData>& arguments, std::uint64_t seed)
      : instance_(instance), arguments_(arguments), random_(seed) {}

  void output(std::string_view name, const Extents& extents) override { shape(name, extents); }
  Random& generator() override { return random_; }

 private:
  ArgumentData& shape(std::string_view name, const Extents& extents) {
    ArgumentData& argument = arguments_[instance_.index_of(name)];
    argument.extents = extents;
    argument.count = element_count(extents);
    return argument;
  }

  std::span<std::byte> add(std::string_view name, Type type, const Extents& extents,
                           bool slides) override {
    ArgumentData& argument = shape(name, extents);
    if (argument.parameter.type != type)
      throw std::logic_error("wrong type for " + std::string(name));
    argument.slack = slides ? sliding_slack : 0;
    const std::size_t bytes = (argument.count + argument.slack) * facts_of(type).bytes;
    argument.contents = SharedMemory(bytes);
    prefer_huge_pages(argument.contents);
    return {argument.contents.data(), bytes};
  }

  Instance& instance_;
  std::vector<ArgumentData>& arguments_;
  Random random_;
};

void paint(ArgumentData& argument) {
  const Type type = argument.parameter.type;
  const std::int64_t channels = argument.extents.size() > 2 ? argument.extents[2] : 1;
  const std::vector<float> picture =
      paint_landscape(argument.extents.at(0), argument.extents.at(1), channels);
  const double white = facts_of(type).is_real ? 1 : 255;
  for (std::size_t i = 0; i < argument.count; ++i)
    write_element(argument.contents.data(), type, i, white * picture.at(i));
}

}  // namespace

std::size_t ArgumentData::bytes() const {
  return count * facts_of(parameter.type).bytes;
}

Instance::Instance(const Task& task, const Case& planned, std::uint64_t seed) : case_(planned) {
  for (const Parameter& parameter : task.description.parameters) arguments_.push_back({parameter});
  Builder builder(*this, arguments_, hash_number(planned.name, seed));
  task.problem->generate(planned.shape, builder);
  for (ArgumentData& argument : arguments_) {
    if (argument.count == 0 && argument.extents.empty())
      throw std::logic_error("generate() leaves out " + argument.parameter.name);
    const bool pictured = argument.parameter.is_picture && planned.shape.variant == picture_variant;
    if (pictured && argument.is_filled()) paint(argument);
    if (argument.is_filled()) argument.contents.seal();
  }
}

std::size_t Instance::index_of(std::string_view name) const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].parameter.name == name) return i;
  }
  throw std::logic_error("the problem has no such parameter: " + std::string(name));
}

std::uint64_t Instance::input_bytes() const {
  std::uint64_t total = 0;
  for (const ArgumentData& argument : arguments_)
    total += argument.is_array_input() ? argument.bytes() : 0;
  return total;
}

void Instance::replace(std::size_t index, std::string_view bytes) {
  ArgumentData& argument = arguments_[index];
  argument.slack = 0;
  argument.contents = SharedMemory(bytes.size());
  std::memcpy(argument.contents.data(), bytes.data(), bytes.size());
  argument.contents.seal();
}

Offsets Instance::draw_window(Random& random) const {
  Offsets offsets;
  offsets.reserve(arguments_.size());
  for (const ArgumentData& argument : arguments_) {
    offsets.push_back(window_step * random.integer(0, argument.slack / window_step));
  }
  return offsets;
}

Arguments Instance::view(const Offsets& offsets) const {
  Arguments view{case_.shape};
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const ArgumentData& argument = arguments_[i];
    const Type type = argument.parameter.type;
    view.entries.push_back({argument.parameter.name, type, argument.count,
                            argument.contents.data() + offsets[i] * facts_of(type).bytes, nullptr});
  }
  return view;
}

}  // namespace pmpp
