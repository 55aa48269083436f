// Finds a __constant__ variable that kernels read but nobody filled. It holds zeros, so shadows
// cannot tell.
#include <algorithm>
#include <set>

#include "grader/simulator/observers/memory/checks.hpp"

namespace pmpp::simulator {
namespace {

class ConstantCheck final : public MemoryCheck {
 public:
  using MemoryCheck::MemoryCheck;

  void host_access(const HostAccess& access) override {
    if (access.object->space == Space::constant && access.kind != HostAccess::Kind::read) {
      settled_.insert(access.object);
    }
  }

  void memory_access(const MemoryAccess& access) override {
    if (access.object->space != Space::constant || access.object == latest_) return;
    latest_ = access.object;
    if (access.site.line->is_students && settled_.insert(latest_).second) examine(access);
  }

 private:
  void examine(const MemoryAccess& access) {
    const Object& object = *access.object;
    const auto is_zero = [](std::byte value) { return value == std::byte{0}; };
    if (!std::all_of(object.data, object.data + object.size, is_zero) || follows_error()) return;

    const std::uint32_t offset = access.offsets[first_lane(access.site.lanes)];
    const ObjectView view = names_.view(object, offset, launch_.kernel);
    Finding finding = finding_at(launch_, access.site);
    finding.kind = "uninitialized";
    finding.cause = "constant-never-filled";
    // A single setting may well be left at zero on purpose; a table of zeros is of no use.
    finding.severity = view.counts.empty() ? Severity::note : Severity::error;
    finding.variable = view.element(offset, access.size);
    finding.message = thread_name(*finding.block, *finding.thread) + " read " +
                      element_subject(view, object, offset, access.size) +
                      ", but nothing was ever copied to " + subject(view, object) +
                      ", so it holds only zeros.";
    finding.advice = "The host fills constant memory with cudaMemcpyToSymbol, before the launch.";
    device_.report().findings.push_back(std::move(finding));
  }

  std::set<const Object*> settled_;  // filled, or already examined
  const Object* latest_ = nullptr;
};

}  // namespace

std::unique_ptr<Observer> make_constant_check(Device& device) {
  return std::make_unique<ConstantCheck>(device);
}

}  // namespace pmpp::simulator
