#include "tests/simulator/harness.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::simulator {
namespace {

TEST_CASE("an unsupported instruction matters only when it runs") {
  Harness harness(kernel_text(R"(
      setp.ge.u32 %p1, %r0, 32;
      .loc 1 7 3
      .loc 2 50 1, function_name inner, inlined_at 1 7 3
      .loc 2 60 1, function_name innermost, inlined_at 2 50 1
      @%p1 teleport.b32 %r1;)"));
  CHECK(harness.run(32) == Outcome::finished);
  CHECK_FALSE(harness.device.report().unsupported);
  CHECK(harness.run(33) == Outcome::unsupported);
  REQUIRE(harness.device.report().unsupported);
  CHECK_CONTAINS(harness.device.report().unsupported->message, "`teleport.b32`");
  CHECK(harness.device.report().unsupported->where.line == 7);
  CHECK(harness.device.report().findings.empty());
}

TEST_CASE("what the simulator does not know is never guessed") {
  for (const char* body : {"ld.global.someday.u32 %r1, [%rd1];", "mov.u32 %r1, %clusterid.x;",
                           "mov.u32 %r16, 0;", "bra nowhere;", "call elsewhere;",
                           "ld.global.v2.u32 {%r1}, [%rd1];", "shfl.down.b32 %r1, %r0, 1, 31;"}) {
    INFO(body);
    CHECK(Harness(kernel_text(body, ".extern .func elsewhere();")).run() == Outcome::unsupported);
  }
}

TEST_CASE("an invalid lane is dropped, and the others go on") {
  Harness harness(kernel_text(".loc 1 4 0\n st.global.u32 [%rd1+1020], 5;"));
  CHECK(harness.run(64, 3) == Outcome::illegal_address);
  CHECK(harness.words(256).back() == 5);
  CHECK(harness.finding().cause == "out-of-bounds");
  CHECK(harness.finding().where.line == 4);
}

TEST_CASE("each kind of invalid access is told apart") {
  const std::string declarations =
      ".shared .align 4 .b8 first[128]; .shared .align 4 .b8 second[128]; .const .u32 fixed;";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ld.global.u32 %r1, [%rd1+-4];", "out-of-bounds"},
      {"ld.global.u32 %r1, [%rd1+8000000000];", "out-of-bounds"},
      {"st.shared.u32 [second], 1; st.shared.u32 [first+128], 1;", "out-of-bounds"},
      {".local .align 4 .b8 own[8]; st.local.u32 [own+8], 1;", "out-of-bounds"},
      {"ld.global.u32 %r1, [%rd1+2];", "misaligned"},
      {"ld.shared.u32 %r1, [first+1];", "misaligned"},
      {"ld.global.v2.u32 {%r1, %r2}, [%rd1];", "misaligned"},
      {"ld.u32 %r1, [0];", "bad-pointer"},
      {"atom.shared.add.u32 %r1, [0], 1;", "bad-pointer"},
      {"st.u32 [fixed], 1;", "wrong-space"},
  };
  for (const auto& [body, cause] : cases) {
    INFO(body);
    Harness harness(kernel_text(body, declarations));
    CHECK(harness.run() != Outcome::finished);
    CHECK(harness.finding().cause == cause);
  }
}

TEST_CASE("freed memory is noticed by an instruction that used it before") {
  Harness harness(kernel_text("st.global.u32 [%rd1], 1;"));
  CHECK(harness.run() == Outcome::finished);
  harness.device.release(*harness.data);
  CHECK(harness.run() == Outcome::illegal_address);
  CHECK(harness.finding().cause == "use-after-free");
}

TEST_CASE("a launch that can never end is a deadlock") {
  const std::string wait_for_flag = R"(
      spin: .loc 1 9 0
      ld.volatile.global.u32 %r1, [%rd0]; setp.eq.u32 %p1, %r1, 0; @%p1 bra spin;)";
  const std::vector<std::string> bodies{
      ".loc 1 9 0\n forever: bra forever;",
      ".loc 1 9 0\n forever: st.global.u32 [%rd1], 1; bar.sync 0; bra forever;",
      wait_for_flag,
      // The block that would set the flag is not resident.
      "mov.u32 %r2, %ctaid.x; setp.eq.u32 %p2, %r2, 39; @%p2 st.global.u32 [%rd0], 1;" +
          wait_for_flag,
      ".loc 1 9 0\n shr.u32 %r1, %r0, 5; bar.sync %r1;",
      "setp.lt.u32 %p1, %r0, 16;\n .loc 1 9 0\n @%p1 bar.warp.sync -1;\n .loc 1 10 0\n bar.sync 0;",
  };
  for (const std::string& body : bodies) {
    INFO(body);
    Harness harness(kernel_text(body));
    CHECK(harness.run(64, 40) == Outcome::deadlock);
    CHECK(harness.finding().where.line == 9);
  }
}

TEST_CASE("a lane that spins on plain memory lets its neighbour through") {
  Harness harness(kernel_text(R"(
      setp.ne.u32 %p1, %r0, 0; @%p1 bra done;
      spin: ld.global.u32 %r1, [%rd0+4]; add.u32 %r2, %r2, 1; setp.eq.u32 %p2, %r1, 0; @%p2 bra spin;
      done: st.global.u32 [%rd1], 1;)"));
  CHECK(harness.run(2) == Outcome::finished);
  CHECK(harness.words(2) == std::vector<std::uint32_t>{1, 1});
}

TEST_CASE("a loop that keeps changing reaches the instruction limit") {
  Harness harness(kernel_text(".loc 1 3 0\n again: add.u64 %rd2, %rd2, 1; bra again;"), {},
                  {.instruction_limit = 1'000'000});
  CHECK(harness.run() == Outcome::instruction_limit);
  CHECK(harness.finding().kind == "timeout");
  CHECK(harness.finding().where.line == 3);
  CHECK(harness.device.report().instructions < 1'100'000);
}

std::string cause_at_limit(const std::string& body) {
  Harness harness(kernel_text("mov.u32 %r1, 0; mov.u64 %rd2, 0;\n again: add.u64 %rd2, %rd2, 1;" +
                              body + "\n @%p1 bra again;"),
                  {}, {.instruction_limit = 100'000});
  std::memset(harness.data->data, 0, harness.data->size);
  REQUIRE(harness.run(64, 2) == Outcome::instruction_limit);
  return harness.finding().cause;
}

TEST_CASE("a loop is proven endless although its counter never repeats") {
  for (const char* body : {
           "setp.lt.u32 %p1, %r1, 5; bar.sync 0; red.global.add.u32 [%rd0], 1;",
           "add.u32 %r1, %r1, 1; and.b32 %r1, %r1, 65535; setp.lt.u32 %p1, %r1, 70000;",
           "ld.global.u32 %r2, [%rd1]; add.u32 %r1, %r1, %r2; setp.lt.u32 %p1, %r1, 5;",
           "mov.u32 %r2, %ctaid.y; add.u32 %r1, %r1, %r2; setp.lt.u32 %p1, %r1, 5;",
       }) {
    INFO(body);
    CHECK(cause_at_limit(body) == "endless-loop");
  }
}

TEST_CASE("a loop that will end, or that another thread may end, is only slow") {
  const std::string poll = "ld.global.u32 %r2, [%rd0]; setp.eq.u32 %p1, %r2, 0;";
  const std::string late = "setp.eq.u64 %p2, %rd2, 9000000000;";
  for (const std::string& body : std::vector<std::string>{
           "setp.lt.u64 %p1, %rd2, 9000000000;",
           "add.u32 %r1, %r1, 1; and.b32 %r1, %r1, 65535; setp.lt.u32 %p1, %r1, 65535;",
           "mov.u64 %rd3, %clock64; setp.lt.u64 %p1, %rd3, 9000000000;",
           late + "setp.eq.u32 %p1, %r1, 0; @%p2 mov.u32 %r1, 1;",
           late + "setp.eq.u32 %p1, %r1, 0; @%p2 ret;",
           late + poll + "@%p2 st.global.u32 [%rd0], 1;",
           late + poll + "selp.u64 %rd3, 0, 4, %p2; add.u64 %rd3, %rd3, %rd0; st.u32 [%rd3], 1;",
           poll + "bar.sync 0;",
           "ld.volatile.global.u32 %r2, [%rd0]; setp.eq.u32 %p1, %r2, 0;",
           "shfl.sync.bfly.b32 %r2, %r1, 1, 31, -1; setp.eq.u32 %p1, %r2, 0;",
       }) {
    INFO(body);
    CHECK(cause_at_limit(body) == "instruction-limit");
  }
}

TEST_CASE("a kernel's crash is reported at the student's line") {
  const std::string declarations = ".func deeper() {\n .loc 2 80 0\n call deeper; ret; }";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"call deeper;", "stack overflowed"},
      {"trap;", "trap"},
      {"call %rd0, (), prototype;", "no device function"},
      {"bar.sync 16;", "0 to 15"},
  };
  for (const auto& [body, message] : cases) {
    Harness harness(kernel_text(".loc 1 6 0\n" + body, declarations));
    CHECK(harness.run() == Outcome::crashed);
    CHECK_CONTAINS(harness.finding().message, message);
    CHECK(harness.finding().where.line == 6);
  }
}

}  // namespace
}  // namespace pmpp::simulator
