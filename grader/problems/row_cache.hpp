#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace pmpp {

/// `compute(row)`, worked out when it is first asked for and then kept. It is for references whose
/// elements share a costly part, where a large case asks for only a few rows.
template <class Compute>
auto once_per_row(std::size_t rows, Compute compute) {
  using Value = decltype(compute(rows));
  struct Slot {
    std::once_flag done;
    Value value;
  };
  return [compute,
          slots = std::make_shared<std::vector<Slot>>(rows)](std::size_t row) -> const Value& {
    Slot& slot = (*slots)[row];
    std::call_once(slot.done, [&] { slot.value = compute(row); });
    return slot.value;
  };
}

}  // namespace pmpp
