// A broken machine must never look like a student's mistake.
#include "grader/toolchain/toolkit.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

// An nvcc that tells its version, and fails with `error` on everything else.
void install_nvcc(Desk& desk, const std::string& release, const std::string& error) {
  desk.write("error.txt", error);
  const fs::path nvcc =
      desk.write("bin/nvcc", "#!/bin/sh\ncase $1 in\n--version) echo 'release " + release +
                                 ", V1';;\n--list-gpu-code) echo sm_80;;\n*) cat "
                                 "\"${0%/*}/../error.txt\"; exit 1;;\nesac\n");
  fs::permissions(nvcc, fs::perms::owner_all);
  desk.environment = {"PMPP_NVCC=" + nvcc.string(), "XDG_CACHE_HOME=" + desk.path().string()};
}

void check_both_explain(const Desk& desk, const std::string& words) {
  const Ran checked = desk.check("ch10-reduction", reduction("sum();"), {});
  CHECK(checked.verdict() == "ungraded");
  CHECK(checked.status == 3);
  CHECK_CONTAINS(checked.at("/results/0/obstacle"), words);
  const Ran examined = desk.run({"doctor", "--json"});
  CHECK(examined.status == 3);
  CHECK(examined.at("/ok") == "false");
  CHECK_CONTAINS(examined.at("/checks"), words);
}

}  // namespace

TEST_CASE("doctor finds this machine ready") {
  const Ran ran = Desk().run({"doctor"});
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.out, "simulator: ran a known-good kernel");
}

TEST_CASE("doctor runs a kernel on the GPU (GPU)") {
  require_gpu();
  CHECK_CONTAINS(Desk().run({"doctor"}).out, "ran a known-good kernel (compute capability");
}

TEST_CASE("no nvcc is explained") {
  Desk desk;
  desk.environment = {"PMPP_NVCC=/nowhere/nvcc"};
  check_both_explain(desk, "Install the CUDA toolkit");
}

TEST_CASE("an old nvcc is explained") {
  Desk desk;
  install_nvcc(desk, "11.5", "");
  check_both_explain(desk, "is CUDA 11.5");
}

TEST_CASE("a compiler that fails on good code is explained") {
  using Example = std::pair<const char*, const char*>;
  const auto [error, words] =
      GENERATE(Example{"host_config.h:143:2: error: #error -- unsupported GNU version! gcc "
                       "versions later than 13 are not supported!",
                       "-ccbin"},
               Example{"mathcalls.h(79): error: exception specification is incompatible with that "
                       "of previous function \"cospi\"",
                       "glibc 2.41"},
               Example{"something never seen before", "never seen before"});
  Desk desk;
  install_nvcc(desk, "12.4", error);
  check_both_explain(desk, words);
}

TEST_CASE("an nvcc that stands apart from its libraries works, as a distribution's does") {
  Desk desk;
  const std::string real = find_toolkit().nvcc;
  const fs::path nvcc = desk.write("usr/bin/nvcc", "#!/bin/sh\nexec '" + real + "' \"$@\"\n");
  fs::permissions(nvcc, fs::perms::owner_all);
  setenv("PMPP_NVCC", nvcc.c_str(), 1);
  CHECK(fs::exists(find_toolkit().runtime));
  setenv("PMPP_NVCC", real.c_str(), 1);
}

TEST_CASE("a cache that cannot be made is explained") {
  Desk desk;
  desk.environment = {"XDG_CACHE_HOME=" + desk.write("file", "").string()};
  check_both_explain(desk, "Cannot create");
}

TEST_CASE("without a GPU, auto says so and gpu is ungraded") {
  Desk desk;
  desk.environment = {"CUDA_VISIBLE_DEVICES="};
  const Ran automatic = desk.check("ch10-reduction", reduction("sum();"), {});
  CHECK(automatic.verdict() == "pass");
  CHECK(automatic.at("/results/0/device") == "simulator");
  CHECK_CONTAINS(automatic.at("/results/0/no_gpu/cause"), "driver");
  const Ran demanded = desk.check("ch10-reduction", reduction("sum();"), {"--device", "gpu"});
  CHECK(demanded.verdict() == "ungraded");
}
