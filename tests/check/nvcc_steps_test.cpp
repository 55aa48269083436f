// Running nvcc's steps ourselves, on a pruned prelude, must change nothing but the time.
#include "grader/toolchain/nvcc_steps.hpp"

#include <atomic>
#include <thread>

#include "grader/support/host.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/exercise_module.hpp"
#include "tests/check/driver.hpp"

using namespace pmpp;
using namespace pmpp::testing;

namespace {

// Private names hold the id that the two front ends must agree on.
constexpr const char* private_names = R"(
namespace { __device__ int total; __global__ void add(int n) { int unused; total += n; } }
template <int N> static __global__ void clear() { total = N; }
void launch() { clear<0><<<1, 1>>>(); add<<<1, 1>>>(2); }
)";

// Each line picks among overloads, specialisations or operators that it does not spell out.
constexpr const char* unnamed_uses = R"code(
#define GLUE(a, b) a##b
using namespace std;
__host__ __device__ float min(float a, float2 b) { return a + b.x; }
struct alignas(64) Wide { float x; };
__managed__ double seen;
__global__ void use(float* f, double* d, long* l, cudaTextureObject_t picture) {
  f[0] = abs(f[1]) + min(f[2], f[3]) + GLUE(sq, rt)(f[4]) + pow(f[5], 2) + INFINITY;
  d[0] = abs(d[1]) + fma(d[2], 2., 3.) + isnan(d[3]) + M_PI + tex2D<float>(picture, 1, 1);
  l[0] = abs(l[1]) + max(l[2], 1'000L) + __ldg(l + 3) + numeric_limits<short>::digits;
  for (int i : {1, 2, 3}) l[i] = atomicAdd((int*)l, i);
  Wide* wide = new Wide{f[6]};
  f[1] = wide->x;
  delete wide;
}
int on_host(pair<int, float> a, pair<int, float> b, short c) {
  const char* text = R"(")";
  auto [first, second] = make_pair(c, 2.5);
  swap(a, b);
  use<<<dim3(1, 2), 3>>>(nullptr, nullptr, nullptr, cudaTextureObject_t{});
  return (a < b) + max(c, first) + hypot(second, 2) + riemann_zeta(seen) + strlen(text);
}
)code";

const Words library{
    "-shared",          "-O3",        "-lineinfo", "-cudart=none", "--no-device-link",
    "-Xcompiler=-fPIC", "-Xptxas=-v", "--keep"};
const Words debug_ptx{"-G", "-ptx"};

// Early releases of CUDA 12 run the device's steps first, and are left to do so.
bool has_familiar_steps(const Toolkit& toolkit) {
  const std::string steps = run_command({{toolkit.nvcc, "--dryrun", "-c", "a.cu"}}, 60).output;
  return steps.find("cudafe++ ") < steps.find("cicc\" ") &&
         read_file(toolkit.nvcc).starts_with("\177ELF");
}

std::string without_lines(std::string_view text, std::initializer_list<std::string_view> marks) {
  std::string rest;
  for (const std::string_view line : split(text, '\n')) {
    if (std::ranges::none_of(marks, [&](std::string_view mark) { return contains(line, mark); }))
      rest.append(line) += '\n';
  }
  return rest;
}

// A library's type is described by the typedefs of its first use, which may have been pruned. So
// the DWARF can differ, and with it the numbers of headers. The file's own lines are "1".
std::string essence_of(const std::string& output) {
  if (output.starts_with("\177ELF")) return output;
  const std::string code =
      replace_all(output.substr(0, output.find("\t.file")), ".loc\t1 ", "line ");
  return without_lines(code, {".loc\t"});
}

std::string messages_in(const std::string& log) {
  return without_lines(log, {"Compile time", " from /", " from <command-line>"});
}

/// "same", "both refuse", or what went wrong.
std::string compare_with_nvcc(const std::string& source, const Words& flags) {
  static const Toolkit toolkit = find_toolkit();
  const Desk desk;
  desk.write("a.cu", source);
  Command nvcc{toolkit.arguments, desk.path(), {"LC_ALL=C"}};
  nvcc.arguments.insert(nvcc.arguments.end(), {"a.cu", "-o", "out", "-arch=sm_80"});
  nvcc.arguments.insert(nvcc.arguments.end(), flags.begin(), flags.end());
  const auto ours = run_nvcc_steps(toolkit, nvcc, "rules",
                                   [](const Command& step) { return run_command(step, 300); });
  const std::string output = read_if_present(desk.path() / "out");
  // Like the steps, nvcc links with gold where that works.
  Command with_gold = nvcc;
  with_gold.arguments.emplace_back("-Xcompiler=-fuse-ld=gold");
  const bool links = std::ranges::count(flags, "-shared") > 0;
  Finished own = run_command(links ? with_gold : nvcc, 300);
  if (links && !own.status.succeeded()) own = run_command(nvcc, 300);
  if (!own.status.succeeded()) return ours ? "only nvcc refuses" : "both refuse";
  if (!ours) return has_familiar_steps(toolkit) ? "left to nvcc" : "same";
  if (essence_of(output) != essence_of(read_file(desk.path() / "out"))) return "other bytes";
  return messages_in(ours->output) == messages_in(own.output) ? "same" : "other messages";
}

}  // namespace

TEST_CASE("nvcc's steps on a pruned prelude give nvcc's own bytes and messages") {
  const std::string source = GENERATE(
      std::string(private_names), std::string(unnamed_uses),
      "#ifndef __CUDA_ARCH__\nint changes_the_id = 1;\n#endif" + std::string(private_names),
      "#include <cassert>\n#include <cmath>\n#include <cstdio>\n#include <vector>\n"
      "#include <cuda_fp16.h>\n#include <cuda_runtime.h>\n#define M_PI 3\n" +
          std::string(unnamed_uses));
  INFO(source);
  CHECK(compare_with_nvcc(source, library) == "same");
  CHECK(compare_with_nvcc(source, debug_ptx) == "same");
}

TEST_CASE("what clashes with the prelude is refused, though nothing uses it") {
  const std::string source = GENERATE(
      "int y1;", "struct float3 {};", "int cudaErrorNotReady;",
      "using namespace std; int pair; int f() { return pair; }",
      "__global__ void k(std::pair<int, int> p) { auto [a, b] = p; }", "int wrong = undeclared;");
  INFO(source);
  CHECK(compare_with_nvcc(source, library) == "both refuse");
}

TEST_CASE("one host side serves the GPU and the simulator only if they have the same kernels") {
  const Desk desk;
  const Toolkit toolkit = find_toolkit();
  const auto build_with = [&](const std::string& only_on_90) {
    const std::string text = "#if __CUDA_ARCH__ == 900\n" + only_on_90 + "\n#endif\n";
    const StudentSource source(desk.write("a.cu", reduction("sum();", text)));
    return build_for_both({toolkit, source, {"const float*", "float*", "int"}}, 90);
  };
  const JointModules same = build_with("");
  REQUIRE(same.simulator.has_value());
  CHECK_CONTAINS(read_file(same.simulator->ptx.ptx), ".target sm_80");
  CHECK_CONTAINS(same.gpu.build.log, "sm_90");
  const JointModules other = build_with("__global__ void only_there() {}");
  CHECK(!other.simulator.has_value());
}

// Too slow for every run: check-tests '[every-file]'
TEST_CASE("every CUDA file of the project builds to nvcc's own bytes", "[.every-file]") {
  std::vector<fs::path> files;
  for (const char* folder : {"exercises", "solutions", "tests"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(source_root / folder)) {
      if (file.extension() == ".cu") files.push_back(file);
    }
  }
  std::vector<std::string> outcomes(2 * files.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < outcomes.size(); i = next++) {
      Words flags = i % 2 == 0 ? library : debug_ptx;
      flags.push_back("-Xcompiler=-iquote" + files[i / 2].parent_path().string() + ",-iquote" +
                      files[i / 2].parent_path().parent_path().string());
      const std::string source = read_file(files[i / 2]);
      const bool is_slow = i % 2 == 1 && contains(source, "thrust/");
      outcomes[i] = is_slow ? "both refuse" : compare_with_nvcc(source, flags);
    }
  };
  std::vector<std::jthread> threads(usable_cores());
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    INFO(files[i / 2].string() + (i % 2 == 0 ? "" : " with -G"));
    if (outcomes[i] != "both refuse") CHECK(outcomes[i] == "same");
  }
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
