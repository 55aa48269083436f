#include "grader/cases/golden.hpp"

#include <fmt/core.h>

#include "grader/cases/element.hpp"
#include "grader/cases/npy.hpp"
#include "grader/support/error.hpp"

namespace pmpp {
namespace {

fs::path input_file(const fs::path& folder, const ArgumentData& argument) {
  return folder / (argument.parameter.name + ".npy");
}

fs::path output_file(const fs::path& folder, const ArgumentData& argument) {
  return folder / (argument.parameter.name + ".expected.npy");
}

Error golden_error(const fs::path& file, std::string_view trouble) {
  return Error(fmt::format("The golden file {} is {}.", display_path(file), trouble),
               "Restore it from git or from your pmpp package, or run `pmpp course record` to "
               "write the golden files again.");
}

std::string read_array(const fs::path& file, const ArgumentData& argument) {
  if (!fs::exists(file)) throw golden_error(file, "missing");
  const std::string contents = read_file(file);
  try {
    return decode_npy(contents, argument.parameter.type, argument.extents);
  } catch (const Error& error) {
    throw golden_error(file, fmt::format("damaged: {}", error.what()));
  }
}

// Elements that do not count are zeros.
std::string rounded_answer(const Answer& answer, const ArgumentData& argument) {
  std::string values(argument.bytes(), '\0');
  for (std::size_t i = 0; i < answer.count; ++i) {
    write_element(values.data(), argument.parameter.type, i, answer.at(i).value);
  }
  return values;
}

}  // namespace

void write_case(const Task& task, const Instance& instance, const fs::path& folder) {
  const auto write_array = [](const fs::path& file, const ArgumentData& argument,
                              const void* data) {
    write_file(file, encode_npy(argument.parameter.type, argument.extents, data));
  };
  for (const ArgumentData& argument : instance.arguments()) {
    if (argument.is_filled())
      write_array(input_file(folder, argument), argument, argument.contents.data());
  }
  const Expectation expectation(task, instance, instance.first_window());
  for (const Answer& answer : expectation.answers()) {
    const ArgumentData& argument = instance.arguments()[instance.index_of(answer.output)];
    write_array(output_file(folder, argument), argument, rounded_answer(answer, argument).data());
  }
}

void read_golden_inputs(const fs::path& folder, Instance& instance) {
  for (std::size_t i = 0; i < instance.arguments().size(); ++i) {
    const ArgumentData& argument = instance.arguments()[i];
    if (!argument.is_filled()) continue;
    const fs::path file = input_file(folder, argument);
    const std::string stored = read_array(file, argument);
    // Sizes and indices that were damaged would lead the reference out of its arrays, so whole
    // numbers must be the generator's. Reals may differ in the last bit from one libm to another.
    const void* generated = argument.contents.data();
    for (std::size_t at = 0; at < argument.count; ++at) {
      const Type type = argument.parameter.type;
      const double value = read_element(generated, type, at);
      const double tolerance = facts_of(type).is_real ? 1e-6 * std::abs(value) : 0;
      if (!matches(read_element(stored.data(), type, at), {value, tolerance})) {
        throw golden_error(file, fmt::format("damaged: element {} has changed", at));
      }
    }
    instance.replace(i, stored);
  }
}

void read_golden_outputs(const fs::path& folder, const Instance& instance,
                         Expectation& expectation) {
  for (std::size_t i = 0; i < expectation.answers().size(); ++i) {
    const Answer& answer = expectation.answers()[i];
    const ArgumentData& argument = instance.arguments()[instance.index_of(answer.output)];
    const fs::path file = output_file(folder, argument);
    const std::string stored = read_array(file, argument);
    for (std::size_t at = 0; at < answer.count; ++at) {
      if (!matches(read_element(stored.data(), argument.parameter.type, at), answer.at(at))) {
        throw golden_error(file,
                           fmt::format("damaged: element {} does not follow from the inputs", at));
      }
    }
    expectation.adopt_values(i, stored.data());
  }
}

}  // namespace pmpp
