#include <sys/mman.h>
#include <unistd.h>

#include "grader/analysis/performance.hpp"
#include "grader/judge/assessment.hpp"
#include "grader/judge/growth.hpp"
#include "grader/problems/registry.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/setup_faults.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;

TEST_CASE("each known set-up failure has its own explanation") {
  using Example = std::pair<const char*, const char*>;
  const auto [text, words] = GENERATE(
      Example{"CUDA driver version is insufficient for CUDA runtime version",
              "never install a Linux one"},
      Example{"the provided PTX was compiled with an unsupported toolchain.",
              "newer than the driver"},
      Example{"unsupported GNU version! gcc versions later than 13 are not supported!", "-ccbin"},
      Example{"error: parameter packs not expanded with '...':", "CUDA 11.5"},
      Example{"exception specification is incompatible with that of previous function \"rsqrtf\"",
              "glibc 2.41"},
      Example{"nvcc fatal   : Unsupported gpu architecture 'compute_61'", "Install CUDA 12"},
      Example{"nvcc fatal   : Unsupported gpu architecture 'compute_120'", "12.8"},
      Example{"no kernel image is available for execution on the device", "another GPU"},
      Example{"class \"cudaDeviceProp\" has no member \"clockRate\"", "cudaDeviceGetAttribute"},
      Example{"==ERROR== ERR_NVGPUCTRPERM - The user does not have permission",
              "Checks do not need them"},
      Example{"Error: Failed to initialize WDDM debugger interface.", "Windows administrator"},
      Example{"the launch timed out and was terminated", "watchdog"},
      Example{"out of memory", "free memory"}, Example{"sh: nvcc: command not found", "CUDA_HOME"});
  const Error explained = recognise_setup_fault(text).value_or(Error("not recognised"));
  CHECK_CONTAINS(explained.what() + explained.remedy(), words);
}

TEST_CASE("code is built for the GPU at hand") {
  const Toolkit twelve{.architectures = {50, 60, 61, 70, 75, 80, 86, 89, 90}};
  CHECK(twelve.code_for(61) == "-gencode=arch=compute_61,code=sm_61");
  CHECK(twelve.code_for(87) == "-gencode=arch=compute_86,code=sm_86");
  CHECK(twelve.code_for(120) == "-gencode=arch=compute_90,code=compute_90");
  const Toolkit thirteen{.architectures = {75, 80, 120}};
  CHECK_THROWS_AS(thirteen.code_for(61), Error);
}

TEST_CASE("a GPU's own troubles are not the student's") {
  const Problem& problem = all_problems().at("reduction");
  const Task task{&problem, problem.describe()};
  const std::vector<Case> cases = plan_cases(task);
  const Instance small(task, cases.front(), 1);
  const Instance large(task, *std::ranges::find(cases, Tier::large, &Case::tier), 1);

  const Attempt memory_error{.report = {.fault = 214, .error_text = "uncorrectable ECC error"}};
  CHECK(assess(memory_error, small, task).obstacle);
  const Attempt watchdog{.report = {.fault = 702}};
  CHECK(has_error(assess(watchdog, small, task).findings));
  CHECK_CONTAINS(assess(watchdog, large, task).too_large, "watchdog");
  const Attempt crashed{.report = {.fault = 700}, .activity = {.gpu_memory_ran_out = 1}};
  CHECK(assess(crashed, small, task).obstacle);
  CHECK(assess(crashed, small, task).findings.empty());
  CHECK_CONTAINS(assess(crashed, large, task).too_large, "memory");
}

TEST_CASE("growth is foreseen from overhead and slope") {
  Growth linear(1e-3);
  Growth quadratic(1e-3);
  for (const double effort : {1.0, 1e3, 4e3}) {
    linear.record(effort, 1e-4 + effort * 1e-8);
    quadratic.record(effort, effort * effort * 1e-8);
  }
  CHECK(linear.foresee(1e8) == Approx(1).epsilon(0.01));
  CHECK(quadratic.foresee(16e3) == Approx(2.56).epsilon(0.01));
}

TEST_CASE("noisy or impossible times are flagged") {
  Performance timed{.work = {.bytes = 1e9},
                    .gpu = spread_of({1.0, 1.01, 0.99, 1.0, 50.0}),
                    .ceilings = {1e9, 1e9}};
  CHECK(timed.gpu.median == 1);
  CHECK(timed.cautions().empty());
  timed.gpu = spread_of({1.0, 1.5, 2.0});
  CHECK_CONTAINS(timed.cautions().at(0), "varies");
  timed.gpu = spread_of({0.1});
  CHECK_CONTAINS(timed.cautions().at(0), "escaped the timer");
  timed.work.bytes = 1e3;
  timed.gpu = spread_of({5e-6, 6.4e-6, 8e-6});  // as launches vary on any GPU
  CHECK(timed.cautions().empty());
}

TEST_CASE("sealed inputs cannot be changed through their descriptor") {
  SharedMemory memory(100);
  memory.seal();
  CHECK(mmap(nullptr, 100, PROT_WRITE, MAP_SHARED, memory.descriptor(), 0) == MAP_FAILED);
  CHECK(write(memory.descriptor(), "x", 1) < 0);
  CHECK(ftruncate(memory.descriptor(), 0) < 0);
}

TEST_CASE("printable text holds no control character, whatever went in") {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::string text(random.integer(0, 300), ' ');
    for (char& letter : text) letter = static_cast<char>(random.bits());
    const std::string shown = printable(text, 100);
    CHECK(std::ranges::none_of(
        shown, [](unsigned char letter) { return letter < 0x20 || letter == 0x7F; }));
    CHECK_FALSE(contains(shown, "\xC2\x9B"));
  }
}

TEST_CASE("figures have three significant digits") {
  CHECK(format_seconds(0.000101) == "0.101 ms");
  CHECK(format_figure(9.999) == "10.0");
  CHECK(format_figure(2970.4) == "2,970");
  CHECK(format_bytes(3 << 29) == "1.50 GB");
}

TEST_CASE("printable text is always UTF-8") {
  CHECK(printable("caf\xC3\xA9") == "caf\xC3\xA9");
  CHECK(printable("caf\xE9 \x9B") == R"(caf\xe9 \x9b)");
  Random random(1);
  for (int repeat = 0; repeat < 2000; ++repeat) {
    std::string text(random.integer(0, 6), 0);
    for (char& byte : text) byte = static_cast<char>(random.integer(0x70, 0xFF));
    REQUIRE(is_utf8(printable(text, random.integer(0, 8))));
  }
}
