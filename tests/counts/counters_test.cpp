#include <random>
#include <set>

#include "grader/findings/counters.hpp"
#include "grader/simulator/observers/counts/request.hpp"
#include "tests/counts/counted.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::test {

TEST_CASE("counts match those worked out on paper") {
  const std::map<std::string, Counts> expected = {
      {"arithmetic",
       {{"launches", 1},
        {"blocks", 1},
        {"warps", 2},
        {"threads", 40},
        {"flops", 5 * 40},
        {"additions", 2 * 40},
        {"addition_instructions", 2 * 2},
        {"special_functions", 40},
        {"global_loads", 40},
        {"global_load_bytes", 160},
        {"global_words_written", 40},
        {"global_store_ideal_sectors", 5},
        {"divergent_branches", 0},
        {"streams", 1}}},
      {"splitting",
       {{"branches", 3},
        {"divergent_branches", 1},
        {"global_atomics", 40},
        {"global_atomic_requests", 2},
        {"global_atomic_sectors", 2},
        {"global_atomic_conflicts", 28 + 4},
        {"busiest_address_atomics", 10},
        {"streams", 0}}},
      {"cooperating",
       {{"barriers", 3 * 2},
        {"shuffles", 6},
        {"votes", 6},
        {"warp_syncs", 6},
        {"fences", 6},
        {"shared_atomics", 192},
        {"shared_atomic_requests", 6},
        {"shared_atomic_conflicts", 6 * 30},
        {"shared_stores", 6},
        {"shared_load_wavefronts", 6},
        {"shared_load_conflicts", 0},
        {"static_shared_bytes", 8}}},
      {"other-spaces",
       {{"constant_loads", 32},
        {"constant_load_requests", 1},
        {"constant_load_replays", 3},
        {"local_loads", 32},
        {"texture_fetches", 32},
        {"global_words_read", 32},
        {"global_loads", 0}}},
      {"copying",
       {{"async_copy_bytes", 512},
        {"global_words_read", 128},
        {"global_load_sectors", 16},
        {"shared_store_bytes", 512},
        {"shared_store_wavefronts", 0},
        {"shared_load_wavefronts", 4},
        {"dynamic_shared_bytes", 512}}},
      {"tensor",
       {{"tensor_flops", 2 * 16 * 16 * 16},
        {"flops", 2 * 16 * 16 * 16},
        {"global_store_bytes", 1024}}},
      {"beside-copy", {{"streams", 1}, {"launches_beside_copies", 1}}},
      {"after-copy", {{"streams", 1}, {"launches_beside_copies", 0}}},
  };
  const auto launches = simulate("counters.cu");
  for (const auto& [label, counts] : expected) {
    const LaunchRecord& launch = launches.at(label);
    for (const auto& [name, count] : counts) {
      INFO(label << ", " << name);
      CHECK(launch.counts.at(name) == count);
    }
    for (const Counter& counter : all_counters) {
      if (counter.level < CounterLevel::line) continue;
      std::uint64_t sum = 0;
      for (const LineCounts& line : launch.lines) sum += count_of(line.counts, counter.name);
      INFO(label << ", the lines' " << counter.name);
      CHECK(sum == launch.counts.at(std::string(counter.name)));
    }
  }
}

TEST_CASE("the documentation names every counter that a lesson may use") {
  const std::string page = read_file(counts_folder / "../../docs/counts.md");
  for (const Counter& counter : all_counters) {
    INFO(counter.name);
    const bool is_named = page.find('`' + std::string(counter.name) + '`') != std::string::npos;
    CHECK(is_named == (counter.level != CounterLevel::model));
  }
}

TEST_CASE("a remembered pattern costs what a fresh one does, wherever it moves") {
  using namespace simulator;
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const Object object{.space = round % 2 == 0 ? Space::global : Space::shared};
    PerLane<std::uint32_t> steps;
    PerLane<std::uint32_t> offsets;
    MemoryAccess access{.size = 1U << random() % 5, .object = &object, .offsets = offsets.data()};
    ServiceCache remembering;
    for (int call = 0; call < 40; ++call) {
      if (call % 10 == 0) {
        const unsigned reach = 1U << random() % 9;
        for (std::uint32_t& step : steps) step = random() % reach;
      }
      if (call % 7 == 0) access.site.lanes = random() % 2 == 0 ? all_lanes : random() | 0x100;
      const std::uint32_t start = random() % 100;
      std::set<std::uint32_t> sectors;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const bool is_active = has_lane(access.site.lanes, lane);
        offsets[lane] = is_active ? (start + steps[lane]) * access.size : random();
        if (is_active) sectors.insert(offsets[lane] / sector_bytes);
      }
      const Cost cost = remembering.serve(access).cost;
      REQUIRE(cost.actual >= cost.ideal);
      REQUIRE(cost.actual == (object.space == Space::global
                                  ? sectors.size()
                                  : shared_cost(request_of(access), access.kind).actual));
    }
  }
}

}  // namespace pmpp::test
