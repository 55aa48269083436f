#include "grader/cases/expectation.hpp"

#include <memory>
#include <numeric>

#include "grader/cases/element.hpp"

namespace pmpp {
namespace {

// Below this, starting threads costs more than it saves.
constexpr double parallel_effort = 1e8;

template <class IndexAt>
std::vector<Expected> evaluate(const Answer& answer, std::size_t count, IndexAt index_at,
                               bool parallel) {
  std::vector<Expected> values(count);
#pragma omp parallel for if (parallel)
  for (std::size_t i = 0; i < count; ++i) values[i] = answer.at(index_at(i));
  return values;
}

void use_table(Answer& answer, std::vector<Expected> values) {
  answer.at = [table = std::make_shared<std::vector<Expected>>(std::move(values))](
                  std::size_t index) { return (*table)[index]; };
}

}  // namespace

Expectation::Expectation(const Task& task, const Instance& instance, const Offsets& offsets)
    : instance_(instance),
      arguments_(instance.view(offsets)),
      answers_(task.problem->answers(arguments_)) {
  for (Answer& answer : answers_) {
    answer.count =
        std::min(answer.count, instance.arguments()[instance.index_of(answer.output)].count);
  }
}

void Expectation::tabulate() {
  const bool parallel = instance_.planned().effort() > parallel_effort;
  for (Answer& answer : answers_)
    use_table(answer, evaluate(answer, answer.count, std::identity(), parallel));
}

void Expectation::adopt_values(std::size_t position, const void* stored) {
  Answer& answer = answers_[position];
  const Type type = instance_.arguments()[instance_.index_of(answer.output)].parameter.type;
  std::vector<Expected> values = evaluate(answer, answer.count, std::identity(), false);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // The stored value is rounded to the output's type, and a right answer may lie on the far side.
    const double value = read_element(stored, type, i);
    const double rounding = value == values[i].value ? 0 : std::abs(value - values[i].value);
    values[i] = {value, values[i].tolerance + rounding};
  }
  use_table(answer, std::move(values));
}

std::optional<Mismatch> Expectation::compare(const Answer& answer,
                                             const std::vector<void*>& results,
                                             std::optional<std::vector<std::size_t>> sample) const {
  Mismatch mismatch{.argument = instance_.index_of(answer.output), .sampled = sample.has_value()};
  Arguments with_results = arguments_;
  for (std::size_t i = 0; i < results.size(); ++i) with_results.entries[i].after = results[i];
  if (answer.property) {
    mismatch.broken_property = answer.property(with_results);
    if (mismatch.broken_property.empty()) return std::nullopt;
    if (sample || !answer.at) return mismatch;
  }

  const Type type = arguments_.entries[mismatch.argument].type;
  const void* result = results[mismatch.argument];
  if (sample) {
    mismatch.indices = std::move(*sample);
  } else {
    std::size_t right = 0;
    while (right < answer.count && matches(read_element(result, type, right), answer.at(right)))
      ++right;
    if (right == answer.count && !answer.property) return std::nullopt;
    mismatch.indices.resize(answer.count);
    std::iota(mismatch.indices.begin(), mismatch.indices.end(), 0);
  }

  const std::vector<std::size_t>& indices = mismatch.indices;
  const double effort =
      instance_.planned().effort() * indices.size() / std::max<std::size_t>(answer.count, 1);
  mismatch.expected = evaluate(
      answer, indices.size(), [&](std::size_t i) { return indices[i]; },
      effort > parallel_effort / 100);
  bool any_wrong = answer.property != nullptr;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    mismatch.actual.push_back(read_element(result, type, indices[i]));
    any_wrong = any_wrong || mismatch.is_wrong(i);
  }
  if (!any_wrong) return std::nullopt;
  if (answer.diagnose && !mismatch.sampled)
    mismatch.mistake = answer.diagnose({with_results, mismatch.actual, mismatch.expected});
  return mismatch;
}

}  // namespace pmpp
