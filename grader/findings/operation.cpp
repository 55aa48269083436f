#include "grader/findings/operation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "grader/findings/json.hpp"

namespace pmpp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operation, kind, name, amount, stream, where.file, where.line,
                                   after, start, end)

std::string to_text(const std::vector<Operation>& operations) {
  return dump(operations);
}

std::vector<Operation> parse_operations(std::string_view text) {
  auto operations = nlohmann::json::parse(text).get<std::vector<Operation>>();
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    const auto is_earlier = [&](std::size_t other) {
      return other < i && operations[other].is_queued();
    };
    if (operation.kind < Operation::Kind::kernel || operation.kind > Operation::Kind::finish ||
        !std::ranges::all_of(operation.after, is_earlier)) {
      throw std::out_of_range("not an operation");
    }
  }
  return operations;
}

}  // namespace pmpp
