#include <fmt/core.h>
#include <poll.h>

#include <csignal>

#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "tests/runtime/running.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

Finished run_words(std::vector<std::string> words) {
  words.insert(words.begin(), {pmpp_program(), "run"});
  return run_command({words}, 300);
}

Simulated simulate_text(const std::string& source) {
  const TemporaryFolder folder;
  write_file(folder.path() / "my program.cu", source);
  return simulate({folder.path() / "my program.cu"});
}

}  // namespace

TEST_CASE("run passes the standard streams and the exit status through") {
  const TemporaryFolder folder;
  const char* script = R"(printf 'some input' | "$0" run "$1" --device sim -- echo >out 2>err)";
  const Finished run = run_command(
      {{"sh", "-c", script, pmpp_program(), runtime_file("programs/ending.cu")}, folder.path()},
      300);
  CHECK(run.status.code == 7);
  CHECK(read_file(folder.path() / "out") == "some input");
  const std::string errors = read_file(folder.path() / "err");
  CHECK(errors.starts_with("to standard error\n"));
  CHECK(replace_all(between(errors, "\nnothing", "\n"), " ", "").starts_with("2160"));
}

TEST_CASE("launches are still reported after an abort") {
  const Simulated run = simulate({runtime_file("programs/ending.cu"), "--", "aborts"});
  CHECK(run.status == 128 + SIGABRT);
  CHECK(run.kernels == std::vector<std::string>{"nothing"});
}

TEST_CASE("an interrupted run leaves no process behind") {
  std::signal(SIGINT, SIG_DFL);  // a shell starts background jobs with it ignored
  Process run({{pmpp_program(), "run", runtime_file("programs/ending.cu"), "--device", "sim", "--",
                "forks_and_waits"}});
  std::string printed;
  while (!contains(printed, "\n") && !run.has_ended()) {
    pollfd output{run.output_descriptor(), POLLIN, 0};
    poll(&output, 1, 100);
    printed += run.read_output();
  }
  const std::vector<std::string_view> ids = split(trim(printed), ' ');
  REQUIRE(ids.size() == 2);
  kill(run.id(), SIGINT);
  CHECK(run.wait().signal == SIGINT);
  for (const std::string_view id : ids) CHECK_FALSE(fs::exists(fmt::format("/proc/{}", id)));
}

TEST_CASE("several files share device code, and keep their static kernels apart") {
  const std::string folder = runtime_file("programs/several/");
  const Simulated run =
      simulate({folder + "host.cc", folder + "main.cu", folder + "other.cu", "-I",
                folder + "include", "-DOFFSET=2", "-D", R"(GREETING="$(echo a), `b` \"c\"")"});
  INFO(run.summary);
  CHECK(run.kernels == std::vector<std::string>{"mark", "mark"});
  CHECK(run.output == "42 7 $(echo a), `b` \"c\"\n");
  REQUIRE(run.findings.size() == 1);
  CHECK(run.findings[0].cause == "double-free");
  CHECK_CONTAINS(run.findings[0].where.file, "several/include/parts.cuh");
  CHECK_CONTAINS(run.findings[0].where.text, "cudaFree(values);");
}

TEST_CASE("a program that cannot be built says why") {
  const auto check = [](const char* source, int status, const char* words, int line) {
    const Simulated run = simulate_text(source);
    INFO(run.summary);
    CHECK(run.status == status);
    CHECK_FALSE(run.exit_code);
    REQUIRE(run.findings.size() == 1);
    CHECK_CONTAINS(run.findings[0].message, words);
    CHECK(run.findings[0].where.line == line);
  };
  check("int main() {\n  return missing;\n}\n", 1, "\"missing\" is undefined", 2);
  check("void solve() {}\n", 1, "no main function", 0);
  check("#include <cuda.h>\nint main() { return cuInit(0); }\n", 3, "cuInit", 0);
}

TEST_CASE("run names what is wrong with its command line") {
  const std::string program = runtime_file("programs/ending.cu");
  const auto check = [](const std::vector<std::string>& arguments, const char* words) {
    const Finished run = run_words(arguments);
    CHECK(run.status.code == 2);
    CHECK_CONTAINS(run.output, words);
  };
  check({}, "Which file?");
  check({"absent.cu"}, "absent.cu");
  check({program, "1000"}, "after --");
  check({program, "-I", "absent"}, "no such folder");
  check({program, "-D", "=1"}, "NAME=VALUE");
}
