#include "grader/judge/size_ladder.hpp"

#include <algorithm>

namespace pmpp {

std::vector<const Case*> sizes_below(const CaseStore& store, const std::string& timed) {
  constexpr double least_step = 2.5;
  const std::vector<Case>& cases = store.cases();
  const auto top = std::ranges::find(cases.rbegin(), cases.rend(), timed, &Case::name);
  if (top == cases.rend()) return {};
  // Some jobs, such as a simulation, grow in their arithmetic alone.
  const bool by_data = least_step * cases.front().work.bytes <= top->work.bytes;
  const auto amount = [&](const Case& one) { return by_data ? one.work.bytes : one.work.flops; };
  std::vector<const Case*> ladder;
  for (auto planned = top; planned != cases.rend(); ++planned) {
    const Case& above = ladder.empty() ? *top : *ladder.back();
    const std::string& variant = planned->shape.variant;
    const bool is_ordinary = variant.empty() || variant == store.task().description.counted.variant;
    const bool is_alike =
        variant == top->shape.variant || (is_ordinary && planned->tier != Tier::large);
    if (is_alike && planned->tier != Tier::golden && amount(*planned) > 0 &&
        least_step * amount(*planned) <= amount(above)) {
      ladder.push_back(&*planned);
    }
  }
  std::ranges::reverse(ladder);
  return ladder;
}

}  // namespace pmpp
