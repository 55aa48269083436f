// The race check's parts against plain models, and what no whole program can ask of it.
#include <map>
#include <random>

#include <algorithm>

#include "grader/simulator/observers/races/checks.hpp"
#include "grader/simulator/observers/races/ordering.hpp"
#include "tests/simulator/harness.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;
using namespace pmpp::simulator;
using namespace pmpp::simulator::races;

namespace {

/// One block's happens-before, twice: by an Ordering, and by a full vector clock for each thread.
class TwoModels {
 public:
  static constexpr unsigned warps = 3;

  TwoModels() {
    ordering_.begin_launch({nullptr, {1, 1, 1}, {threads, 1, 1}});
    ordering_.begin_block(block_);
  }

  void access(unsigned thread) {
    accesses_.emplace_back(Access{ordering_.now(), {thread}}, ++clocks_[thread][thread]);
  }

  void sync_warp(unsigned warp, LaneMask lanes) {
    ordering_.meet({site(warp, lanes)});
    Counts joined{};
    for (const unsigned lane : EachLane{lanes}) join(joined, clocks_[warp * warp_size + lane]);
    for (const unsigned lane : EachLane{lanes}) clocks_[warp * warp_size + lane] = joined;
  }

  /// Each mask has a bit for each warp.
  void barrier(LaneMask arriving, LaneMask waiting) {
    std::vector<BarrierArrival> arrivals;
    Counts joined{};
    for (const unsigned warp : EachLane{arriving}) {
      arrivals.push_back(
          {site(warp, all_lanes), 1, std::popcount(arriving) * warp_size, has_lane(waiting, warp)});
      ordering_.arrive(arrivals.back());
      for (const unsigned lane : EachLane{all_lanes})
        join(joined, clocks_[warp * warp_size + lane]);
    }
    ordering_.release({&block_, 1, arrivals});
    for (const unsigned warp : EachLane{arriving & waiting}) {
      std::fill_n(clocks_.begin() + warp * warp_size, warp_size, joined);
    }
  }

  [[nodiscard]] bool agree_on(unsigned thread) const {
    const Site here = site(thread / warp_size, all_lanes);
    return std::ranges::all_of(accesses_, [&](const auto& entry) {
      const auto& [access, count] = entry;
      const bool is_ordered = clocks_[thread][access.thread.bits] >= count;
      return ordering_.orders(access, here, thread % warp_size) ==
             (is_ordered ? Ordered::firmly : Ordered::no);
    });
  }

 private:
  static constexpr unsigned threads = warps * warp_size;
  using Counts = std::array<unsigned, threads>;

  static void join(Counts& into, const Counts& other) {
    for (unsigned i = 0; i < threads; ++i) into[i] = std::max(into[i], other[i]);
  }
  [[nodiscard]] Site site(unsigned warp, LaneMask lanes) const {
    return {.block = &block_, .warp = warp, .lanes = lanes};
  }

  BlockId block_;
  Ordering ordering_;
  std::array<Counts, threads> clocks_{};
  std::vector<std::pair<Access, unsigned>> accesses_;
};

}  // namespace

TEST_CASE("joined clocks hold the maximum of each entry, and their sources stay as they were") {
  std::mt19937 random(1);
  std::vector<std::pair<Clock, std::map<Clock::Key, Time>>> clocks(8);
  for (int step = 0; step < 600; ++step) {
    auto& [clock, model] = clocks[random() % clocks.size()];
    auto other = clocks[random() % clocks.size()];
    if (step % 2 == 0) {
      const auto key = static_cast<Clock::Key>(random() % 16 << random() % 28);
      PerLane<Time> times{};
      times[7] = 1 + random() % 1000;
      other = {Clock(key, times), {{key, times[7]}}};
    }
    const auto before = model;
    for (const auto& [key, time] : other.second) model[key] = std::max(model[key], time);
    REQUIRE(clock.includes(other.first) == (model == before));
    clock.join(other.first);
  }
  for (const auto& [clock, model] : clocks) {
    for (const auto& [key, time] : model) REQUIRE(clock.at(key, 7) == time);
    CHECK(clock.at(17, 7) == 0);
  }
}

TEST_CASE("random barriers and warp masks order exactly what full vector clocks do") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  TwoModels models;
  for (int step = 0; step < 300; ++step) {
    const unsigned warp = below(TwoModels::warps);
    models.access(below(TwoModels::warps) * warp_size + below(6));
    const unsigned choice = below(10);
    if (choice < 7) models.sync_warp(warp, 1 + below(63));
    if (choice == 7) models.sync_warp(warp, all_lanes);
    if (choice == 8) models.barrier(1 + below(7), below(8));
    if (step % 100 == 50) models.barrier(7, 7);
    REQUIRE(models.agree_on(below(TwoModels::warps) * warp_size + below(6)));
  }
}

TEST_CASE("a race is tolerated on the named argument only") {
  const std::string tolerated = GENERATE("levels", "other");
  Harness harness(kernel_text("st.global.u32 [%rd0], %r0;"), {}, {.tolerated_races = {tolerated}});
  harness.data->name = "levels";
  harness.device.add_observer(make_race_check(harness.device));
  harness.run();
  if (tolerated == "levels") {
    CHECK(harness.device.report().findings.empty());
  } else {
    CHECK(harness.finding().cause == "conflicting-stores");
    CHECK(harness.finding().related.size() == 1);
  }
}

TEST_CASE("a race that every launch repeats is reported once") {
  Harness harness(kernel_text(R"(
    ld.global.u32 %r1, [%rd1];
    add.u32 %r1, %r1, 1;
    st.global.u32 [%rd1], %r1;)"));
  harness.device.add_observer(make_race_check(harness.device));
  harness.run(64, 1);
  harness.run(64, 1);
  CHECK(harness.device.report().findings.empty());
  harness.run(64, 2);
  harness.run(64, 2);
  CHECK(harness.finding().cause == "lost-update");
}
