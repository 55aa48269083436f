#include <algorithm>
#include <optional>

#include "grader/simulator/observers/races/checks.hpp"
#include "grader/simulator/observers/races/code_shape.hpp"
#include "grader/simulator/observers/races/detector.hpp"

namespace pmpp::simulator {
namespace races {

bool may_race(const Object& object, const SimulationSettings& settings) {
  if (object.space != Space::shared && object.space != Space::global) return false;
  if (object.kind == ObjectKind::internal || object.read_only) return false;
  return object.kind != ObjectKind::argument ||
         std::ranges::count(settings.tolerated_races, object.name) == 0;
}

namespace {

class RaceCheck : public Observer {
 public:
  explicit RaceCheck(Device& device) : device_(device) {}

  void launch_begin(const LaunchEvent& event) override {
    names_.enter(event.launch, device_.memory());
    // The -G build has shown all that this run could, and with only the source's own accesses.
    is_on_ = !std::exchange(was_rehearsed_, false) || event.is_rehearsal;
    is_rehearsal_ = event.is_rehearsal;
    has_invalid_access_ = false;
    if (ordering_.now() > in_flight / 2) {
      ordering_ = {};
      detector_.emplace(ordering_, habits_, diagnosis_);
    }
    ordering_.begin_launch(event.launch);
    habits_.begin_launch(event.launch);
    diagnosis_.begin_launch(!event.is_rehearsal);
  }

  void launch_end(const LaunchEvent& event, Outcome outcome) override {
    was_rehearsed_ = event.is_rehearsal && outcome == Outcome::finished;
    // Bad addresses and broken barriers make races that would go with them.
    std::vector<Finding>& findings = device_.report().findings;
    const auto has_broken_barrier = [&](const Finding& finding) {
      return finding.kind == "barrier" && finding.kernel == event.launch.kernel->name;
    };
    if (has_invalid_access_ || std::ranges::any_of(findings, has_broken_barrier)) return;
    for (Finding& finding : diagnosis_.conclude(event.launch, names_)) {
      findings.push_back(std::move(finding));
    }
  }

  void block_begin(const BlockId& block) override {
    if (!is_on_) return;
    ordering_.begin_block(block);
    habits_.begin_block(block);
    detector_->begin_block(block);
  }

  void branch(const Site& site, LaneMask /*taken*/) override {
    if (is_on_ && site.instruction->guarded) habits_.branch(site);
  }
  void threads_exit(const Site& site) override {
    if (is_on_) ordering_.exit(site);
  }
  void barrier_arrive(const BarrierArrival& arrival) override {
    if (is_on_) ordering_.arrive(arrival);
  }
  void barrier_release(const BarrierRelease& release) override {
    if (is_on_) ordering_.release(release);
  }
  void warp_sync(const WarpSync& sync) override {
    if (is_on_) ordering_.meet(sync);
  }
  void fence(const Fence& fence) override {
    if (!is_on_) return;
    ordering_.fence(fence);
    habits_.fence(fence.site);
  }

  bool invalid_access(const InvalidAccess& /*access*/) override {
    has_invalid_access_ = true;
    return false;
  }
  void host_access(const HostAccess& access) override {
    if (access.kind == HostAccess::Kind::release) detector_->forget(*access.object);
  }

  void async_store_issued(const MemoryAccess& access) override { observe(access, in_flight); }
  void memory_access(const MemoryAccess& access) override {
    // The lanes load or store a tensor-core fragment together, so it brings them into step.
    const std::string_view mnemonic = access.site.instruction->mnemonic;
    const bool is_joint = mnemonic.starts_with("wmma") || mnemonic.starts_with("ldmatrix");
    if (is_joint) warp_sync({access.site, Collective::shuffle});
    observe(access, ordering_.now());
    if (is_joint) warp_sync({access.site, Collective::shuffle});
  }

 private:
  void observe(const MemoryAccess& access, Time time) {
    const Space space = access.object->space;
    if (!is_on_ || (space != Space::shared && space != Space::global)) return;
    Access record = habits_.describe(access, ordering_.phase_start(*access.site.block));
    record.time = time;
    record.follows_fence =
        record.strength == Strength::volatile_ && ordering_.has_fenced(access.site);
    if (is_checked(access)) detector_->check(access, record);
    if (record.strength != Strength::plain) {
      ordering_.communicate(access, record.kind != AccessKind::load);
    }
  }

  // A library's own kernels are trusted, but for any code of the student's that they call.
  [[nodiscard]] bool is_checked(const MemoryAccess& access) const {
    return access.site.line->is_students && !diagnosis_.has_enough() &&
           may_race(*access.object, device_.settings()) &&
           (is_rehearsal_ || !may_be_speculative(access));
  }

  Device& device_;
  Names names_;
  Ordering ordering_;
  Habits habits_;
  Diagnosis diagnosis_{habits_};
  std::optional<Detector> detector_{std::in_place, ordering_, habits_, diagnosis_};
  bool is_on_ = false;
  bool is_rehearsal_ = false;
  bool was_rehearsed_ = false;
  bool has_invalid_access_ = false;
};

}  // namespace
}  // namespace races

std::unique_ptr<Observer> make_race_check(Device& device) {
  return std::make_unique<races::RaceCheck>(device);
}

}  // namespace pmpp::simulator
