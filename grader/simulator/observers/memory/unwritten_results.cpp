// Finds results that a whole program copies back although no kernel wrote them. (For an exercise,
// the judge sees that in the output.) Copying back a buffer's unused part is common and harmless,
// so this is an error only where the launch itself shows the mistake.
#include <algorithm>
#include <set>

#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

class UnwrittenResultCheck final : public MemoryCheck {
 public:
  using MemoryCheck::MemoryCheck;

  void host_access(const HostAccess& access) override {
    const Object& object = *access.object;
    if (!access.reaches_host || object.shadow.empty() || !device_.settings().is_whole_program ||
        !names_.was_passed(object) || has_error(device_.report().findings) || follows_error()) {
      return;
    }
    const OriginId* states = object.shadow.data() + access.offset;
    if (std::count(states, states + access.size, never_written) == 0) return;
    if (known_.contains(object.id)) return;
    const ObjectView view = names_.view(object, static_cast<std::int64_t>(access.offset), nullptr);
    if (const auto first = find_undefined_element(access, view, false)) {
      known_.insert(object.id);
      report(access, view, *first);
    }
  }

 private:
  void report(const HostAccess& access, const ObjectView& view, std::uint64_t first) {
    const Object& object = *access.object;
    const auto size = static_cast<std::uint32_t>(std::max<std::uint64_t>(view.element_bytes, 1));
    const auto offset = static_cast<std::int64_t>(first);
    Finding finding{.kind = "uninitialized", .where = access.where};
    finding.variable = view.element(offset, size);
    finding.message = "This copies back " + element_subject(view, object, offset, size) +
                      ", which nothing ever wrote.";

    const auto unwritten = static_cast<std::uint64_t>(
        std::count(object.shadow.begin() + offset, object.shadow.end(), never_written));
    const bool is_tail = unwritten == object.size - first && access.size == object.size;
    const std::uint64_t written = first / size;
    const std::uint64_t count = object.size / size;
    const std::uint64_t block = volume(launch_.block);
    const std::uint64_t threads = volume(launch_.grid) * block;
    if (is_tail && written == threads && block > 1 && count - written < block) {
      finding.cause = "grid-too-small";
      finding.message += " The launch had " + counted(threads, "thread") + " for " +
                         counted(count, "element") + '.';
      finding.advice = "Integer division rounds down. How many blocks does the last element need?";
    } else {
      finding.cause = "never-written";
      finding.severity = Severity::note;
      finding.advice =
          "That is harmless if the host ignores it. Otherwise: which thread was meant to write it?";
    }
    device_.report().findings.push_back(std::move(finding));
  }

  std::set<std::uint32_t> known_;
};

}  // namespace

std::unique_ptr<Observer> make_unwritten_result_check(Device& device) {
  return std::make_unique<UnwrittenResultCheck>(device);
}

}  // namespace pmpp::simulator
