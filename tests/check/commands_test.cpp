#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

std::string course_with(const std::string& entry) {
  return R"({"format": 1, "chapters": [{"number": 1, "title": "Mine", "exercises": [)" + entry +
         "]}]}";
}

constexpr const char* own_exercise =
    R"({"id": "ch01-sum", "title": "Sum", "problem": "reduction"})";

std::string on_terminal(const Desk& desk, const Words& arguments) {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY));
  REQUIRE(unlockpt(terminal.get()) == 0);
  const Descriptor screen(open(ptsname(terminal.get()), O_RDWR | O_NOCTTY));
  Command command = desk.command(arguments);
  command.descriptors = {{screen.get(), STDOUT_FILENO}};
  Process(command).wait();
  char text[4096];
  return {text, static_cast<std::size_t>(read(terminal.get(), text, sizeof text))};
}

}  // namespace

TEST_CASE("amdahl gives the law's own figures") {
  const Desk desk;
  const Ran small = desk.run({"amdahl", "--parallel", "0.30", "--speedup", "100", "--json"});
  CHECK(small.number("/overall") == Approx(1.4225).epsilon(1e-4));
  CHECK(small.number("/ceiling") == Approx(1.42857));
  CHECK_CONTAINS(desk.run({"amdahl", "--parallel", "0.99", "--speedup", "100"}).out, "50.25x");
  CHECK(desk.run({"amdahl", "--parallel", "1", "--speedup", "8", "--json"}).at("/ceiling") ==
        "null");
}

TEST_CASE("amdahl analyses an exercise") {
  const Ran ran = Desk().run({"amdahl", "ch10-reduction", "--solution", "--json"});
  CHECK(ran.number("/overall") > 1);
  CHECK(ran.number("/ceiling") > ran.number("/overall"));
}

TEST_CASE("wrong usage gives status 2 and says what to do") {
  using Example = std::pair<Words, const char*>;
  const auto [arguments, words] = GENERATE(
      Example{{"check", "ch10-reducton"}, "Did you mean ch10-reduction?"},
      Example{{"check", "greyscale"}, "Did you mean ch03-grayscale?"},
      Example{{"chek"}, "Did you mean `pmpp check`?"}, Example{{"check"}, "Which exercise?"},
      Example{{"check", "ch10-reduction", "--file", "absent.cu"}, "absent.cu"},
      Example{{"check", "ch10-reduction", "--file", "/dev/zero"}, "not a regular file"},
      Example{{"check", "ch10-reduction", "--device", "cpu"}, "--device"},
      Example{{"amdahl", "--parallel", "95", "--speedup", "2"}, "0.95"},
      Example{{"amdahl", "--parallel", "nan", "--speedup", "2"}, "from 0 to 1"},
      Example{{"amdahl", "--parallel", "0.5", "--speedup", "0"}, "above 0"});
  const Ran ran = Desk().run(arguments);
  CHECK(ran.status == 2);
  CHECK(ran.out.empty());
  CHECK_CONTAINS(ran.err, words);
}

TEST_CASE("an error is a JSON document too") {
  CHECK_CONTAINS(Desk().run({"check", "nothing", "--json"}).at("/error/cause"), "nothing");
}

TEST_CASE("list shows the shipped course from anywhere") {
  const Desk desk;
  CHECK_CONTAINS(desk.run({"list"}).out, "ch10-reduction");
  const Ran ran = desk.run({"list", "--json"});
  CHECK(ran.at("/format") == "1");
  CHECK(ran.at("/exercises/0/id").starts_with("ch0" + ran.at("/exercises/0/chapter")));
  CHECK_FALSE(ran.at("/exercises/0/title").empty());
}

TEST_CASE("colour is for terminals, unless NO_COLOR is set") {
  Desk desk;
  const Words arguments{"amdahl", "--parallel", "0.5", "--speedup", "2"};
  desk.environment = {"NO_COLOR=", "TERM=xterm"};
  CHECK(contains(on_terminal(desk, arguments), "\033["));
  CHECK_FALSE(contains(desk.run(arguments).out, "\033["));
  desk.environment = {"NO_COLOR=1", "TERM=xterm"};
  CHECK_FALSE(contains(on_terminal(desk, arguments), "\033["));
}

TEST_CASE("a new exercise is a file and an entry") {
  const Desk desk;
  desk.write("course.json", "\xEF\xBB\xBF// mine\r\n" + course_with(own_exercise));
  desk.write("exercises/ch01/ch01-sum.cu", reduction("sum();"));
  CHECK(desk.run({"check", "CH01", "--json", "--no-timing"}).verdict() == "pass");
  CHECK(desk.run({"course", "record", "--stubs"}).status == 0);
  CHECK(desk.run({"check", "--all", "--json"}).verdict() == "not-started");
}

TEST_CASE("a bad course.json is explained") {
  using Example = std::pair<std::string, const char*>;
  const auto [text, words] = GENERATE(
      Example{"{\n\"format\": 1,,", "line 2"}, Example{"[]", "must be an object"},
      Example{R"({"format": 2, "news": 1})", "newer pmpp"},
      Example{course_with(""), "no exercises"},
      Example{course_with(R"({"id": "ch01-a", "title": "", "problem": "reducton"})"),
              "Did you mean \"reduction\"?"},
      Example{course_with(R"({"id": "ch01-a", "titel": ""})"), "Did you mean \"title\"?"},
      Example{course_with(R"({"id": "ch01-a", "problem": "matmul"})"),
              "ch01-a: \"title\" is missing"},
      Example{course_with(R"({"id": "ch01-../a", "title": "", "problem": "matmul"})"),
              "only small letters"},
      Example{course_with(R"({"id": "ch01-a", "title": "", "problem": "matmul", "points": "ten"})"),
              "must be a number"},
      Example{
          course_with(
              R"({"id": "ch01-a", "title": "", "problem": "matmul", "sizes": {"k": {"max": 9999}}})"),
          "4,096"},
      Example{course_with(std::string(own_exercise) + ',' + own_exercise), "used twice"});
  const Desk desk;
  desk.write("course.json", text);
  const Ran ran = desk.run({"list"});
  CHECK(ran.status == 3);
  CHECK_CONTAINS(ran.err, "course.json");
  CHECK_CONTAINS(replace_all(ran.err, "\n", " "), words);
}

TEST_CASE("a missing or damaged golden file gives ungraded, and is named") {
  const Desk desk;
  desk.write("course.json", course_with(own_exercise));
  REQUIRE(desk.run({"course", "record"}).status == 0);
  const std::string name = GENERATE("input.npy", "output.expected.npy", "n.npy");
  const fs::path file = desk.path() / "data/reduction" / name;
  const std::string whole = read_file(file);
  CHECK(whole == read_file(source_root / "data/reduction" / name));
  const auto cause = [&] {
    const Ran ran = desk.check("ch01-sum", reduction("sum();"), {});
    CHECK(ran.verdict() == "ungraded");
    CHECK_CONTAINS(ran.at("/results/0/obstacle/remedy"), "pmpp course record");
    return ran.at("/results/0/obstacle/cause");
  };
  write_file(file, whole.substr(0, whole.size() - 1));
  CHECK_CONTAINS(cause(), name + " is damaged");
  write_file(file, whole.substr(0, whole.size() - 1) + '\x21');
  CHECK_CONTAINS(cause(), name + " is damaged");
  fs::remove(file);
  CHECK_CONTAINS(cause(), name + " is missing");
}

TEST_CASE("course verify notices a course that lies") {
  const Desk desk;
  desk.write("course.json", course_with(own_exercise));
  desk.write("exercises/ch01/ch01-sum.cu", reduction("sum();"));
  desk.write("exercises/ch01/ch01-sum.md", "Add them up.");
  desk.write("exercises/ch01/stray.cu", "");
  desk.write("solutions/ch01/ch01-sum.cu", reduction("sum();"));
  desk.write("tests/course/ch01/ch01-sum.answers", "wrong: idle\nexpect: race\n- sum(); }\n+ }\n");
  const Ran ran = desk.run({"course", "verify", "--device", "sim"});
  CHECK(ran.status == 1);
  for (const char* words :
       {"BROKEN ch01-sum: stub", "BROKEN ch01-sum: idle", "three hints", "1 <= n <= 67,108,864",
        "Nothing uses exercises/ch01/stray.cu", "second right answer"}) {
    CHECK_CONTAINS(ran.out, words);
  }
  CHECK_FALSE(contains(ran.out, "BROKEN ch01-sum: solution"));
}
