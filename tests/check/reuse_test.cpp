// An unchanged file gets its earlier result, and any change that could matter gets a new one.
#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

bool is_reused(const Ran& ran) {
  return ran.at("/results/0/reused") == "true";
}

Ran check_file(const Desk& desk, Words more = {}) {
  more.insert(more.begin(), {"check", "ch10-reduction", "--file", "a.cu", "--json"});
  return desk.run(more);
}

}  // namespace

TEST_CASE("a reused result is the earlier one in every part") {
  const std::string exercise =
      GENERATE("ch03-grayscale", "ch10-reduction", "ch22-application", "ch23-streams");
  const Desk desk;
  const Words command{"check", exercise, "--solution", "--device", "sim", "--json"};
  const Ran first = desk.run(command);
  const Ran second = desk.run(command);
  CHECK(first.verdict() == "pass");
  CHECK(!is_reused(first));
  CHECK(second.out == replace_all(first.out, "\"reused\": false", "\"reused\": true"));
}

TEST_ON_BOTH("whatever could change a result makes a new one") {
  Desk desk;
  const Words usual{"--device", device, "--no-timing"};
  const auto with = [&](Words more) {
    more.insert(more.end(), usual.begin(), usual.end());
    return check_file(desk, more);
  };
  desk.write("a.cu", reduction("if (WORKS) sum();", "#include \"a.h\"\n"));
  desk.write("a.h", "#define WORKS 1\n");
  REQUIRE(with({}).verdict() == "pass");
  REQUIRE(is_reused(with({})));
  CHECK(!is_reused(with({"--fresh"})));
  CHECK(with({"--seed", "7"}).at("/results/0/seed") == "7");
  CHECK(!is_reused(with({"--time-limit", "9"})));

  desk.write("a.h", "#define WORKS 0\n");
  CHECK(with({}).verdict() == "fail");
  const Ran again = with({});
  CHECK((is_reused(again) && again.status == 1));
  desk.environment.emplace_back("CUDA_LAUNCH_BLOCKING=1");
  CHECK(!is_reused(with({})));
  desk.write("a.cu", reduction("sum();"));
  CHECK(with({}).verdict() == "pass");
}

TEST_CASE("a time-out is not kept, since a busy machine can cause one") {
  const Desk desk;
  desk.write("a.cu", reduction("for (volatile int i = 0;;) i = 1;"));
  const Words options{"--device", "sim", "--time-limit", "0.2"};
  CHECK(contains(check_file(desk, options).causes(), "timeout"));
  CHECK(!is_reused(check_file(desk, options)));
}

TEST_CASE("pictures that were deleted are drawn again") {
  const Desk desk;
  const Words command{"check", "ch03-grayscale", "--solution", "--no-timing", "--json"};
  const fs::path picture = desk.path() / desk.run(command).at("/results/0/pictures/0");
  REQUIRE(fs::remove(picture));
  desk.run(command);
  CHECK(fs::exists(picture));
}
