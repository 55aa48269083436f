// Whatever a student's code does, it gets a verdict and leaves nothing running.
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include "grader/support/text.hpp"
#include "tests/check/ranks.hpp"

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

// Code for a rank that notes itself, its parent, and last mpirun, which is that one's parent.
constexpr const char* note_family = R"(
  char name[64];
  int mpirun = 0;
  sprintf(name, "/proc/%d/stat", getppid());
  if (fscanf(fopen(name, "r"), "%*d %*s %*c %d", &mpirun) != 1) abort();
  FILE* ids = fopen("ids", "a");
  fprintf(ids, "%d\n%d\n%d\n", getpid(), getppid(), mpirun);
  fclose(ids);)";

// The addresses, as the kernel writes them, of the TCP sockets on which a process listens.
std::set<std::string> listening_addresses(const std::string& id) {
  std::set<fs::path> sockets;
  std::error_code closed;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/" + id + "/fd"))
    sockets.insert(fs::read_symlink(entry, closed));
  std::set<std::string> addresses;
  for (const char* name : {"tcp", "tcp6"}) {
    std::ifstream table("/proc/" + id + "/net/" + name);
    for (std::string line; std::getline(table, line);) {
      Words fields(10);
      std::istringstream words(line);
      for (std::string& field : fields) words >> field;
      if (fields[3] == "0A" && sockets.contains("socket:[" + fields[9] + "]"))
        addresses.insert(fields[1].substr(0, fields[1].find(':')));
    }
  }
  return addresses;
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

TEST_CASE("nothing of an MPI job outlives a deadlock or a dead rank") {
  require_mpi();
  const std::string ending = GENERATE("MPI_Barrier(MPI_COMM_WORLD);", "abort();");
  const Desk desk;
  const std::string code = note_family + ("MPI_Barrier(MPI_COMM_WORLD); if (rank == 1) " + ending);
  CHECK(desk.check("ch23-mpi-halo", halo_exchange_after(code), {"--device", "sim"}).verdict() ==
        "fail");
  CHECK(noted_ids(desk).size() == 9);
  for (const std::string& id : noted_ids(desk)) CHECK_FALSE(is_running(id));
}

TEST_CASE("an MPI job listens on loopback only, and ends with Ctrl-C or kill -9") {
  require_mpi();
  const int signal = GENERATE(SIGINT, SIGKILL);
  Desk desk;
  desk.environment = {"TMPDIR=" + desk.path().string()};  // kill -9 leaves files
  const fs::path file = desk.write(
      "answer.cu", halo_exchange_after(note_family + std::string("if (rank == 1) sleep(300);")));
  std::signal(SIGINT, SIG_DFL);
  Process pmpp(desk.command(
      {"check", "ch23-mpi-halo", "--file", file, "--device", "sim", "--time-limit", "300"}));
  REQUIRE(eventually([&] { return noted_ids(desk).size() == 9; }));
  std::set<std::string> addresses;
  for (const std::string& id : noted_ids(desk)) addresses.merge(listening_addresses(id));
  addresses.erase("00000000000000000000000001000000");
  CHECK(addresses == std::set<std::string>{"0100007F"});
  kill(pmpp.id(), signal);
  CHECK(pmpp.wait().signal == signal);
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
