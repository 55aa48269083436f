// Whatever a student's code does, it gets a verdict and leaves nothing running.
#include <unistd.h>

#include <csignal>
#include <thread>

#include "grader/support/text.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

constexpr const char* headers = "#include <unistd.h>\n#include <vector>";

std::string causes_of(const std::string& device, const std::string& body,
                      const std::string& before = headers) {
  const Ran ran = Desk().check("ch10-reduction", reduction(body, before),
                               {"--device", device, "--time-limit", "2"});
  CHECK(ran.verdict() == "fail");
  CHECK(ran.failed_cases() == 1);
  return ran.causes();
}

template <class Condition>
bool eventually(Condition condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return condition();
}

// A zombie has ended, and only waits for init.
bool is_running(const std::string& id) {
  std::error_code gone;
  return !fs::read_symlink("/proc/" + id + "/exe", gone).empty();
}

// Code that appends its process id to the file "ids" in the current folder.
constexpr const char* note_id =
    R"(FILE* ids = fopen("ids", "a"); fprintf(ids, "%d\n", getpid()); fclose(ids);)";

Words noted_ids(const Desk& desk) {
  if (!fs::exists(desk.path() / "ids")) return {};
  const std::string text = read_file(desk.path() / "ids");
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace

TEST_ON_BOTH("reading device memory on the host is a crash") {
  CHECK_CONTAINS(causes_of(device, "*output = input[0];"), "crash");
}

TEST_ON_BOTH("exit(0) after a right answer fails") {
  CHECK(causes_of(device, "sum(); cudaDeviceSynchronize(); exit(0);") == "crash early-exit\n");
}

TEST_ON_BOTH("an uncaught exception fails") {
  CHECK(causes_of(device, "throw n;") == "crash host-signal\n");
}

TEST_ON_BOTH("cudaDeviceReset fails") {
  CHECK(causes_of(device, "sum(); cudaDeviceReset();") == "crash device-reset\n");
}

TEST_ON_BOTH("an endless loop on the host times out") {
  CHECK(causes_of(device, "for (volatile int i = 0; i == 0;) {}") == "timeout host-timeout\n");
}

TEST_ON_BOTH("an endless loop on the device times out") {
  // It gives up by itself after some seconds of a real GPU's clock, far past both limits.
  const std::string spin =
      "__global__ void spin() { for (long long start = clock64(); clock64() - start < 9e9;) {} }";
  CHECK_CONTAINS(causes_of(device, "spin<<<1, 1>>>(); sum();", spin), "timeout");
}

TEST_ON_BOTH("a flood of output fails") {
  const std::string flood =
      "std::vector<char> text(1 << 16, 'x'); while (write(1, text.data(), text.size()) > 0) {}";
  CHECK(Desk().check("ch10-reduction", reduction(flood, headers), {"--device", device}).causes() ==
        "crash output-flood\n");
}

TEST_ON_BOTH("runaway host memory fails") {
  const std::string hoard =
      "for (int i = 0; i < 4096; ++i) { static void* volatile kept; kept = memset(malloc(1 << 20), "
      "1, 1 << 20); } pause();";
  const Ran ran = Desk().check("ch10-reduction", reduction(hoard, headers),
                               {"--device", device, "--time-limit", "120"});
  CHECK(ran.causes() == "crash host-memory\n");
}

TEST_ON_BOTH("runaway device memory fails") {
  CHECK(causes_of(device,
                  "for (void* lost; cudaMalloc(&lost, 400 << 20) == cudaSuccess;) {} exit(1);") ==
        "crash device-memory\n");
}

TEST_CASE("a process that detaches itself is ended too") {
  const Desk desk;
  const std::string body = std::string("static bool done; if (!done && fork() == 0) { setsid(); ") +
                           note_id +
                           " sleep(300); _exit(0); } while (access(\"ids\", F_OK) != 0) {} "
                           "usleep(done ? 0 : 200000); done = true; sum();";
  desk.check("ch10-reduction", reduction(body, headers), {"--device", "sim"});
  REQUIRE_FALSE(noted_ids(desk).empty());
  for (const std::string& id : noted_ids(desk)) CHECK_FALSE(is_running(id));
}

TEST_ON_BOTH("no worker outlives Ctrl-C or kill -9") {
  const int signal = GENERATE(SIGINT, SIGKILL);
  const Desk desk;
  const fs::path file =
      desk.write("answer.cu", reduction(std::string(note_id) + " sleep(300);", headers));
  // A shell starts background jobs, such as this test may be, with SIGINT ignored.
  std::signal(SIGINT, SIG_DFL);
  Process pmpp(desk.command(
      {"check", "ch10-reduction", "--file", file, "--device", device, "--time-limit", "300"}));
  REQUIRE(eventually([&] { return !noted_ids(desk).empty(); }));
  kill(pmpp.id(), signal);
  CHECK(pmpp.wait().signal == signal);
  CHECK(pmpp.read_output().empty());
  for (const std::string& id : noted_ids(desk)) CHECK(eventually([&] { return !is_running(id); }));
}

TEST_CASE("printed text is capped, and cannot steer the terminal") {
  const Desk desk;
  const fs::path file = desk.write("answer.cu", reduction("say<<<1, 200>>>();", R"(
    __global__ void say() { printf("\033[2J thread %d \xff\n", threadIdx.x); })"));
  const Ran ran = desk.run({"check", "ch10-reduction", "--file", file, "--device", "sim"});
  CHECK_CONTAINS(ran.out, "\\x1b[2J thread ");
  CHECK_FALSE(contains(ran.out, "\033"));
  CHECK(split(ran.out, '\n').size() < 30);
  CHECK_CONTAINS(desk.run({"check", "ch10-reduction", "--file", file, "--device", "sim", "--json"})
                     .at("/results/0/output"),
                 "thread 1");
}
