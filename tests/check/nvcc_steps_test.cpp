// Running nvcc's steps ourselves must change nothing but the time.
#include "grader/toolchain/nvcc_steps.hpp"

#include "grader/support/text.hpp"
#include "grader/toolchain/toolkit.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

// Private names hold the id that the two front ends must agree on.
constexpr const char* private_names = R"(
namespace { __device__ int total; __global__ void add(int n) { int unused; total += n; } }
static __global__ void clear() { total = 0; }
void launch() { clear<<<1, 1>>>(); add<<<1, 1>>>(2); }
)";

Command nvcc_for(const Desk& desk, const std::string& source) {
  desk.write("a.cu", source);
  const Toolkit toolkit = find_toolkit();
  Command nvcc{toolkit.arguments, desk.path(), {"LC_ALL=C"}};
  nvcc.arguments.insert(nvcc.arguments.end(),
                        {"a.cu", "-o", "a.so", "--keep", "-shared", "-cudart=none",
                         "--no-device-link", "-Xcompiler=-fPIC", toolkit.code_for(90)});
  return nvcc;
}

// Early releases of CUDA 12 run the device's steps first, and are left to do so.
bool has_host_steps_first(Command nvcc) {
  nvcc.arguments.emplace_back("--dryrun");
  const std::string steps = run_command(nvcc, 60).output;
  return steps.find("cudafe++ ") < steps.find("cicc\" ") &&
         read_file(nvcc.arguments.front()).starts_with("\177ELF");
}

}  // namespace

TEST_CASE("nvcc's steps side by side give nvcc's own bytes and messages") {
  const std::string before = GENERATE("", "#ifndef __CUDA_ARCH__\nint changes_the_id = 1;\n#endif",
                                      "int wrong = undeclared;");
  const Desk desk;
  const Command nvcc = nvcc_for(desk, before + private_names);
  const auto ours = run_steps_side_by_side(nvcc, "rules", 300);
  REQUIRE(ours.has_value() == has_host_steps_first(nvcc));
  if (!ours) return;
  const std::string library = ours->status.succeeded() ? read_file(desk.path() / "a.so") : "";

  const Finished own = run_command(nvcc, 300);
  CHECK(own.status.succeeded() == !contains(before, "wrong"));
  CHECK(ours->status.code == own.status.code);
  CHECK(ours->output == own.output);
  if (own.status.succeeded()) CHECK((library == read_file(desk.path() / "a.so")));
}

TEST_CASE("an edit of a header that only one side reads is noticed, whatever its name") {
  const std::string side = GENERATE("#ifdef", "#ifndef");
  const Desk desk;
  const std::string source =
      reduction("sum();", side + " __CUDA_ARCH__\n#include \"my #1 $$.h\"\n#endif\n");
  desk.write("my #1 $$.h", "\n");
  CHECK(desk.check("ch10-reduction", source, {"--device", "sim"}).verdict() == "pass");
  desk.write("my #1 $$.h", "#error changed\n");
  CHECK(desk.check("ch10-reduction", source, {"--device", "sim"}).verdict() == "compile-error");
}
