#include <fmt/format.h>

#include <cstring>
#include <set>
#include <unordered_map>

#include "grader/simulator/observers/names/names.hpp"
#include "grader/simulator/observers/races/checks.hpp"
#include "grader/simulator/observers/races/code_shape.hpp"
#include "grader/simulator/observers/races/mistakes.hpp"
#include "grader/simulator/observers/races/shadow.hpp"

namespace pmpp::simulator {
namespace races {
namespace {

/// A copy's or a fill's use of memory, or that of one instruction of a launch.
struct Use {
  std::uint32_t stream = 0;
  std::uint64_t number = 0;  // of the operation within its stream
  AccessKind kind = AccessKind::load;
  bool is_strong = false;
  const Kernel* kernel = nullptr;  // null for a copy or a fill
  SourceLine where;

  [[nodiscard]] std::string actor() const {
    return kernel != nullptr ? fmt::format("kernel `{}`", kernel->name) : "a copy or fill";
  }
  [[nodiscard]] std::string_view verb() const {
    return kind == AccessKind::load ? "reads" : "writes";
  }
};

using UseId = std::uint32_t;  // 0 is no use, and precedes everything

class StreamCheck : public Observer {
 public:
  explicit StreamCheck(Device& device) : device_(device) {}

  void launch_begin(const LaunchEvent& event) override {
    names_.enter(event.launch, device_.memory());
    launch_ = !event.is_rehearsal && has_rivals(&event.launch.order) ? &event.launch : nullptr;
    launch_uses_.clear();
  }

  void memory_access(const MemoryAccess& access) override {
    if (launch_ == nullptr || access.object->space != Space::global ||
        !may_race(*access.object, device_.settings()) || may_be_speculative(access)) {
      return;
    }
    order_ = &launch_->order;
    UseId& use = launch_uses_[access.site.instruction];
    if (use == 0) {
      const bool is_strong = access.order != Order::weak || access.kind == AccessKind::atomic;
      use = add_use(access.kind, is_strong, launch_->kernel, access.site.line->where);
    }
    Shadow<UseId>& shadow = shadows_[access.object];
    shadow.fit(access.size);
    for (const unsigned lane : EachLane{access.site.lanes}) {
      const std::uint32_t offset = access.offsets[lane];
      const bool keeps_value = access.kind == AccessKind::store && access.stored != nullptr &&
                               std::memcmp(access.contents + offset,
                                           access.stored + lane * access.stride, access.size) == 0;
      visit(*access.object, shadow, offset, access.size, use, keeps_value);
    }
  }

  void host_access(const HostAccess& access) override {
    if (access.kind == HostAccess::Kind::release) {
      shadows_.erase(access.object);
      return;
    }
    if (!has_rivals(access.order) || !may_race(*access.object, device_.settings())) return;
    order_ = access.order;
    const bool reads = access.kind == HostAccess::Kind::read;
    const UseId use =
        add_use(reads ? AccessKind::load : AccessKind::store, false, nullptr, access.where);
    Shadow<UseId>& shadow = shadows_[access.object];
    shadow.fit(access.offset | access.size);
    visit(*access.object, shadow, access.offset, access.size, use, false);
  }

 private:
  // A program that has made no stream pays nothing for this check.
  static bool has_rivals(const StreamOrder* order) {
    return order != nullptr && order->clock.size() > 1;
  }

  UseId add_use(AccessKind kind, bool is_strong, const Kernel* kernel, const SourceLine& where) {
    uses_.push_back(
        {order_->stream, order_->clock[order_->stream], kind, is_strong, kernel, where});
    return uses_.size() - 1;
  }

  [[nodiscard]] bool is_over(UseId id) const {
    const Use& use = uses_[id];
    return use.stream < order_->clock.size() && order_->clock[use.stream] >= use.number;
  }

  void visit(const Object& object, Shadow<UseId>& shadow, std::uint64_t offset, std::uint64_t size,
             UseId use, bool keeps_value) {
    const AccessKind kind = uses_[use].kind;
    for (auto cell = offset >> shadow.shift; cell < (offset + size) >> shadow.shift; ++cell) {
      const auto compare = [&](UseId earlier) {
        if (!is_over(earlier)) report(object, cell << shadow.shift, earlier, use);
      };
      const auto compare_pair = [&](const Shadow<UseId>::Pair* pair) {
        for (std::size_t i = 0; pair != nullptr && i < pair->size(); ++i) compare((*pair)[i]);
      };
      const UseId* stored = shadow.stores.find(cell);
      // Kernels may all store one value, as threads may.
      if (stored != nullptr && keeps_value && uses_[*stored].kernel && !is_over(*stored)) continue;
      if (stored != nullptr) compare(*stored);
      if (kind != AccessKind::load) compare_pair(shadow.loads.find(cell));
      if (kind != AccessKind::atomic) compare_pair(shadow.updates.find(cell));

      if (kind == AccessKind::store) {
        shadow.stores[cell] = use;
      } else {
        auto& pair = (kind == AccessKind::load ? shadow.loads : shadow.updates)[cell];
        if (!is_over(pair[0])) pair[1] = pair[0];
        pair[0] = use;
      }
    }
  }

  void report(const Object& object, std::uint64_t offset, UseId earlier_id, UseId later_id) {
    const Use& earlier = uses_[earlier_id];
    const Use& later = uses_[later_id];
    if (earlier.is_strong && later.is_strong) return;
    if (!reported_.insert(&object).second) return;
    if (!reported_streams_.insert(std::minmax(earlier.stream, later.stream)).second) return;

    const auto place = static_cast<std::int64_t>(offset);
    const ObjectView view = names_.view(object, place, later.kernel);
    Finding finding;
    finding.kind = "race";
    finding.cause = "between-streams";
    finding.where = later.where;
    if (later.kernel != nullptr) finding.kernel = later.kernel->name;
    finding.variable = view.element(place, std::max<std::uint64_t>(view.element_bytes, 1));
    const std::string element = describe_element(finding.variable, offset);
    finding.message = fmt::format(
        "Two streams use {} at the same time. Here {} {} {}, while {} in another stream {} it.",
        subject(view, object), later.actor(), later.verb(), element, earlier.actor(),
        earlier.verb());
    finding.advice =
        "Work runs in order within one stream only. Between streams, the order in which you queued "
        "it means nothing. What makes the later stream wait for the earlier?";
    finding.related.push_back(
        {earlier.where, fmt::format("{} {} {}", earlier.actor(), earlier.verb(), element)});
    device_.report().findings.push_back(std::move(finding));
  }

  Device& device_;
  Names names_;
  const Launch* launch_ = nullptr;      // null unless it is being checked
  const StreamOrder* order_ = nullptr;  // of the operation at hand
  std::vector<Use> uses_{1};
  std::unordered_map<const Instruction*, UseId> launch_uses_;
  std::unordered_map<const Object*, Shadow<UseId>> shadows_;
  std::set<const Object*> reported_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> reported_streams_;
};

}  // namespace
}  // namespace races

std::unique_ptr<Observer> make_stream_check(Device& device) {
  return std::make_unique<races::StreamCheck>(device);
}

}  // namespace pmpp::simulator
