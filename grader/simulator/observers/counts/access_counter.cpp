#include "grader/simulator/observers/counts/access_tally.hpp"
#include "grader/simulator/observers/counts/counts.hpp"
#include "grader/simulator/observers/counts/traffic.hpp"

namespace pmpp::simulator {
namespace {

class AccessCounter final : public Observer {
 public:
  void launch_begin(const LaunchEvent& event) override { counting_ = event.record != nullptr; }

  void launch_end(const LaunchEvent& event, Outcome /*outcome*/) override {
    if (!counting_) return;
    join_shared_accesses(tallies_);
    write_accesses(tallies_, *event.record);
    tallies_.clear();
    const Ledger ledger(*event.record);
    traffic_.end_launch(ledger);
    ledger.add("load_waits", load_waits_);
    load_waits_ = 0;
  }

  void block_begin(const BlockId& block) override {
    if (counting_) traffic_.begin_block(block);
  }

  void branch(const Site& /*site*/, LaneMask /*taken*/) override { end_run(); }
  void threads_exit(const Site& /*site*/) override { end_run(); }
  void barrier_arrive(const BarrierArrival& /*arrival*/) override { end_run(); }
  void warp_sync(const WarpSync& /*sync*/) override { end_run(); }

  void host_access(const HostAccess& access) override {
    if (access.kind == HostAccess::Kind::release) traffic_.forget(*access.object);
  }

  void memory_access(const MemoryAccess& access) override {
    if (!counting_) return;
    // Memory that the program allocates can be many objects, which no count tells apart.
    const Object& object = *access.object;
    const bool is_anonymous = object.space == Space::global && object.kind != ObjectKind::argument;
    AccessTally& tally = tallies_.at(access.site, is_anonymous ? &anonymous_ : &object);
    if (tally.lanes == 0) {
      tally.kind = access.kind;
      tally.size = access.size;
      tally.is_async = access.is_async;
    }
    tally.lanes += count_lanes(access.site.lanes);
    tally.requests += access.is_first_part || object.space != Space::global ? 1 : 0;
    // An asynchronous copy lands in shared memory with its global load's wavefronts.
    if (object.space == Space::local || (object.space == Space::shared && access.is_async)) return;

    const Service& service = tally.cache.serve(access);
    tally.addresses += service.addresses;
    if (object.space == Space::constant) return;
    tally.cost += service.cost;
    keep_if_worst(tally, access, service.cost);
    if (object.space == Space::shared) {
      add_shared(tally, access, service);
    } else {
      add_global(tally, access, service);
    }
  }

 private:
  void end_run() {
    ++shared_run_;
    is_loading_ = false;
  }

  static void keep_if_worst(AccessTally& tally, const MemoryAccess& access, Cost cost) {
    const auto waste = [](Cost of) { return std::pair(of.actual - of.ideal, of.actual); };
    if (waste(cost) <= waste(tally.worst_cost)) return;
    tally.worst = request_of(access);
    tally.worst_cost = cost;
    tally.worst_object = access.object;
  }

  void add_shared(AccessTally& tally, const MemoryAccess& access, const Service& service) {
    // ptxas moves no load past a store that may change its value.
    if (access.kind != last_shared_kind_) ++shared_run_;
    last_shared_kind_ = access.kind;
    if (tally.requests == 1 && access.order == Order::weak && access.size >= 4) {
      tally.run = shared_run_;
    }
    tally.position_sum += access.offsets[first_lane(access.site.lanes)];
    tally.pattern_sum += tally.cache.pattern_hash();
    for (std::size_t wide = 0; wide < service.if_widened.size(); ++wide) {
      tally.if_widened[wide] += service.if_widened[wide];
      tally.aligned_requests[wide] += service.if_widened[wide].actual != 0 ? 1 : 0;
    }
  }

  void add_global(AccessTally& tally, const MemoryAccess& access, const Service& service) {
    tally.cache_lines += service.cache_lines;
    traffic_.add(access, service);
    // Loads with no branch or store between them are in flight together.
    const bool loads = access.kind == AccessKind::load;
    if (loads && !is_loading_) ++load_waits_;
    is_loading_ = loads;
  }

  bool counting_ = false;
  AccessTallies tallies_;
  Traffic traffic_;
  const Object anonymous_{};
  std::uint64_t shared_run_ = 1;
  AccessKind last_shared_kind_ = AccessKind::load;
  bool is_loading_ = false;
  std::uint64_t load_waits_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_access_counter() {
  return std::make_unique<AccessCounter>();
}

}  // namespace pmpp::simulator
