#include "grader/judge/size_ladder.hpp"

#include <algorithm>

namespace pmpp {

std::vector<const Case*> sizes_below(const CaseStore& store, const std::string& timed) {
  constexpr double least_step = 2.5;
  const std::vector<Case>& cases = store.cases();
  const auto top = std::ranges::find(cases.rbegin(), cases.rend(), timed, &Case::name);
  std::vector<const Case*> ladder;
  for (auto planned = top; planned != cases.rend(); ++planned) {
    const Case& above = ladder.empty() ? *top : *ladder.back();
    const std::string& variant = planned->shape.variant;
    const bool is_ordinary = variant.empty() || variant == store.task().description.counted.variant;
    const bool is_alike =
        variant == top->shape.variant || (is_ordinary && planned->tier != Tier::large);
    if (is_alike && planned->tier != Tier::golden && planned->work.bytes > 0 &&
        least_step * planned->work.bytes <= above.work.bytes) {
      ladder.push_back(&*planned);
    }
  }
  std::ranges::reverse(ladder);
  return ladder;
}

}  // namespace pmpp
