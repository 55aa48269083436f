#include <random>
#include <set>

#include "tests/simulator/harness.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::simulator {
namespace {

using Words = std::vector<std::uint32_t>;

struct Recorder : Observer {
  [[nodiscard]] Needs needs() const override { return {.undefined_values = true}; }
  void launch_begin(const LaunchEvent& launch) override {
    rehearsals.push_back(launch.is_rehearsal);
  }
  void memory_access(const MemoryAccess& access) override { accesses.push_back(access.site.lanes); }
  void undefined_use(const UndefinedUse& use) override { uses.push_back(use); }

  std::vector<bool> rehearsals;
  std::vector<LaneMask> accesses;
  std::vector<UndefinedUse> uses;
};

TEST_CASE("the seed alone decides the order of blocks") {
  const auto order = [](std::uint64_t seed) {
    Harness harness(kernel_text(R"(
        atom.global.add.u32 %r1, [%rd0+1020], 1; mad.wide.u32 %rd2, %r1, 4, %rd0;
        mov.u32 %r2, %ctaid.x; st.global.u32 [%rd2], %r2;)"),
                    {}, {.seed = seed});
    harness.run(1, 50);
    return harness.words(50);
  };
  const Words first = order(1);
  CHECK(first == order(1));
  CHECK(first != order(2));
  CHECK(std::set(first.begin(), first.end()).size() == 50);
}

TEST_CASE("watched and unwatched accesses agree on every pattern") {
  std::mt19937 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    // Lane n copies word (n / divisor * stride + start) to word n + 192, if the mask has it.
    const unsigned divisor = 1U << random() % 6;
    const unsigned stride = random() % 4;
    const unsigned start = random() % 64;
    const LaneMask mask = trial % 2 == 0 ? all_lanes : static_cast<LaneMask>(random());
    const std::string text =
        kernel_text("div.u32 %r1, %r0, " + std::to_string(divisor) + "; mad.lo.u32 %r1, %r1, " +
                    std::to_string(stride) + ", " + std::to_string(start) + "; shr.u32 %r2, " +
                    std::to_string(mask) + R"(, %r0; and.b32 %r2, %r2, 1; setp.ne.u32 %p1, %r2, 0;
        mad.wide.u32 %rd2, %r1, 4, %rd0; mov.u32 %r3, 999;
        @%p1 ld.global.u32 %r3, [%rd2]; st.global.u32 [%rd1+768], %r3;)");
    Harness harness(text);
    if (trial % 4 >= 2) harness.watch<Recorder>();
    for (std::uint32_t i = 0; i < 192; ++i) harness.device.write(*harness.data, 4 * i, &i, 4);
    REQUIRE(harness.run(32, 2) == Outcome::finished);  // the second block finds its object known
    const Words words = harness.words(224);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      REQUIRE(words[192 + lane] == (has_lane(mask, lane) ? lane / divisor * stride + start : 999));
    }
  }
}

TEST_CASE("branches reconverge, even around an early return") {
  Harness harness(kernel_text(R"(
      setp.ge.u32 %p1, %r0, 16; @%p1 bra after;
      setp.lt.u32 %p2, %r0, 4; @%p2 bra out;
      st.global.u32 [%rd1], 1;
      after: st.global.u32 [%rd1], 2;
      out:)"));
  const Recorder& recorder = harness.watch<Recorder>();
  harness.run();
  CHECK(recorder.accesses == Words{0x0000fff0, 0xfffffff0});
}

TEST_CASE("a table of branches sends each lane its own way") {
  Harness harness(kernel_text(R"(
      table: .branchtargets one, two;
      and.b32 %r1, %r0, 1; brx.idx %r1, table;
      one: mov.u32 %r2, 10; bra join;
      two: mov.u32 %r2, 20;
      join: st.global.u32 [%rd1], %r2;)"));
  const Recorder& recorder = harness.watch<Recorder>();
  harness.run(3);
  CHECK(harness.words(3) == Words{10, 20, 10});
  CHECK(recorder.accesses == Words{7});
}

TEST_CASE("an asynchronous copy arrives only when its group is waited for") {
  Harness harness(kernel_text(R"(
      .shared .align 16 .b8 tile[16];
      st.global.v2.u32 [%rd0+512], {0x11111111, 0x22222222}; st.shared.v2.u32 [tile], {5, 6};
      cp.async.ca.shared.global [tile], [%rd0+512], 4; cp.async.commit_group;
      cp.async.ca.shared.global [tile+4], [%rd0+516], 4, 1; cp.async.commit_group;
      ld.shared.u32 %r1, [tile]; cp.async.wait_group 1;
      ld.shared.v2.u32 {%r2, %r3}, [tile]; cp.async.wait_all;
      ld.shared.u32 %r4, [tile+4]; st.global.v4.u32 [%rd0], {%r1, %r2, %r3, %r4};)"));
  CHECK(harness.run(1) == Outcome::finished);
  CHECK(harness.words(4) == Words{5, 0x11111111, 6, 0x22});
}

TEST_CASE("a rehearsal shares variables, and leaves no trace") {
  const std::string declarations = ".global .u32 calls = 40;";
  const std::string count = "atom.global.add.u32 %r1, [calls], 1; st.global.u32 [%rd0], %r1;";
  Harness harness(kernel_text(count, declarations),
                  kernel_text(count + "setp.eq.u32 %p1, %r1, 41; @%p1 st.global.u32 [%rd0+4], 9;",
                              declarations));
  const Recorder& recorder = harness.watch<Recorder>();
  harness.run(1);
  harness.run(1);
  CHECK(harness.words(2) == Words{41, 0});
  CHECK(recorder.rehearsals == std::vector<bool>{true, false, true, false});
  CHECK(recorder.accesses.size() == 9);  // the second rehearsal saw the first launch's count
  CHECK(harness.device.report().launches.size() == 2);
}

TEST_CASE("undefined values follow selections and shuffles lane by lane") {
  Harness harness(kernel_text(R"(
      .shared .align 4 .b8 padding[4];
      .loc 1 5 0
      ld.shared.u32 %r1, [padding];
      .loc 1 6 0
      setp.eq.u32 %p1, %r0, 3; selp.u32 %r2, %r1, 0, %p1;
      shfl.sync.bfly.b32 %r3, %r2, 4, 31, -1;
      and.b32 %r4, %r1, 0; add.u32 %r3, %r3, %r4;
      st.global.u32 [%rd1], %r3;
      setp.eq.u32 %p2, %r2, 0; @%p2 bra over; over:)"));
  const Recorder& recorder = harness.watch<Recorder>();
  harness.run();
  REQUIRE(recorder.uses.size() == 2);
  CHECK(recorder.uses[0].kind == UndefinedUse::Kind::store);
  CHECK(recorder.uses[0].site.lanes == lane_bit(7));
  CHECK(recorder.uses[1].kind == UndefinedUse::Kind::branch);
  CHECK(recorder.uses[1].site.lanes == lane_bit(3));
  const Origin& origin = harness.device.origin(harness.data->shadow.at(28));
  CHECK(origin.line->where.line == 5);
  CHECK(origin.object->name == "padding");
  CHECK(harness.data->shadow.at(24) == defined_value);
}

TEST_CASE("addresses name their object for ever") {
  Memory memory;
  Object* first = memory.allocate(100, ObjectKind::allocation);
  memory.release(*first);
  for (int i = 0; i < 20000; ++i) {
    Object* object = memory.allocate(1000, ObjectKind::allocation);
    REQUIRE((object != nullptr && object->address % 256 == 0));
    REQUIRE(memory.find(object->address - 50000) == object);
    memory.release(*object);
  }
  CHECK(memory.find(first->address + 1000000) == first);
  CHECK(memory.find(reinterpret_cast<std::uintptr_t>(&memory)) == nullptr);
  CHECK(memory.allocate(Memory::max_object_bytes + 1, ObjectKind::allocation) == nullptr);
  CHECK(memory.bytes_in_use() == 0);
}

}  // namespace
}  // namespace pmpp::simulator
