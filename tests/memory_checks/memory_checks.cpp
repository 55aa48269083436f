#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <numeric>
#include <random>

#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/build.hpp"
#include "tests/support/catch.hpp"

using namespace pmpp;
using namespace pmpp::simulator;

namespace {

struct Kernels {
  std::string source = read_file(KERNELS_FILE);
  std::string ptx;
  std::string debug_ptx;
  fs::path folder;

  Kernels() {
    Recipe recipe{.files = {{"kernels.cu", source}}, .outputs = {"fast.ptx", "debug.ptx"}};
    recipe.commands = {{"-ptx", "-arch=compute_80", "-lineinfo", "kernels.cu", "-o", "fast.ptx"},
                       {"-ptx", "-arch=compute_80", "-G", "kernels.cu", "-o", "debug.ptx"}};
    const Build built = build(find_toolkit(), recipe);
    INFO(built.log);
    REQUIRE(built.succeeded);
    ptx = read_file(built.folder / "fast.ptx");
    debug_ptx = read_file(built.folder / "debug.ptx");
    folder = built.built_in;
  }

  /// DWARF holds the folder's name, so seeded damage repeats only if that is always the same.
  explicit Kernels(const fs::path& fixed) : folder(fixed) {
    write_file(fixed / "kernels.cu", source);
    const TemporaryFolder outputs;
    const auto compile = [&](const char* flag) {
      const fs::path file = outputs.path() / "kernels.ptx";
      Command nvcc{find_toolkit().arguments, fixed};
      nvcc.arguments.insert(nvcc.arguments.end(),
                            {"-ptx", "-arch=compute_80", flag, "kernels.cu", "-o", file});
      REQUIRE(run_command(nvcc, compile_limit_seconds).status.succeeded());
      return read_file(file);
    };
    ptx = compile("-lineinfo");
    debug_ptx = compile("-G");
  }

  [[nodiscard]] int line_of(const std::string& comment) const {
    const std::string before = source.substr(0, source.find("// " + comment + '\n'));
    return static_cast<int>(split(before, '\n').size());
  }
};

/// One call of a `solve(input, output)`, as the worker arranges it.
class Call {
 public:
  explicit Call(const Kernels& kernels, bool examine_debug = true) {
    device.begin({.student_folders = {kernels.folder.string()}, .examine_debug = examine_debug});
    add_memory_checks(device);
    device.load(kernels.ptx, kernels.debug_ptx);
    input = argument("input");
    input->read_only = true;
    output = argument("output");
    device.memory().mark(*output, 0, output->size, never_written);
  }

  Call& launch(const std::string& name) {
    Launch launch{.kernel = device.find_kernel(name), .block = {count, 1, 1}};
    const std::array addresses{input->address, output->address};
    launch.parameters.resize(sizeof(addresses));
    std::memcpy(launch.parameters.data(), addresses.data(), sizeof(addresses));
    device.launch(launch);
    return *this;
  }

  std::vector<Finding> findings(bool is_compared = true) {
    std::array<int, count> values{};
    device.read(values.data(), *output, 0, sizeof(values), {.is_compared = is_compared});
    device.finish();
    return device.report().findings;
  }

  Device device;
  Object* input;
  Object* output;

 private:
  static constexpr unsigned count = 32;

  Object* argument(const char* name) {
    std::array<int, count> values{};
    std::iota(values.begin(), values.end(), 0);
    Object* object = device.memory().allocate(sizeof(values), ObjectKind::argument);
    object->name = name;
    object->element_bytes = sizeof(int);
    device.write(*object, 0, values.data(), sizeof(values));
    return object;
  }
};

void check_only(const std::vector<Finding>& findings, const std::string& cause, int line,
                const std::string& variable) {
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].severity == Severity::error);
  CHECK(findings[0].cause == cause);
  CHECK(findings[0].where.line == line);
  CHECK(findings[0].variable == variable);
}

}  // namespace

TEST_CASE("a changed input is found at the line that changed it") {
  const Kernels kernels;
  check_only(Call(kernels).launch("overwrite").launch("overwrite").findings(), "input-overwritten",
             kernels.line_of("overwrite"), "input[5]");
  check_only(Call(kernels).launch("update").findings(), "input-overwritten",
             kernels.line_of("update"), "input[7]");

  Call call(kernels);
  call.device.fill(*call.input, 0, 0, call.input->size, {.where = {"solve.cu", 9}});
  check_only(call.findings(), "input-overwritten", 9, "input[1]");
}

TEST_CASE("an input that is restored has not changed") {
  CHECK(Call(Kernels()).launch("borrow").findings().empty());
}

TEST_CASE("an uncleared output matters only if it is compared") {
  const Kernels kernels;
  for (const bool examine_debug : {true, false}) {
    check_only(Call(kernels, examine_debug).launch("accumulate").findings(),
               "accumulator-not-cleared", kernels.line_of("accumulate"), "output[0]");
    CHECK(Call(kernels, examine_debug).launch("accumulate").findings(false).empty());
    CHECK(Call(kernels, examine_debug).launch("accumulate").launch("borrow").findings().empty());
  }
}

TEST_CASE("an output that was never written is left to the judge") {
  CHECK(Call(Kernels()).launch("fill_half").findings().empty());
}

TEST_CASE("damaged DWARF loses only names") {
  const Kernels whole(fmt::format("/tmp/pmpp-dwarf-{}", getuid()));
  const int line = whole.line_of("overrun_tile");
  check_only(Call(whole).launch("overrun_tile").findings(), "tile-too-small", line, "tile[4][3].y");

  Kernels kernels = whole;
  const std::size_t start = whole.debug_ptx.find(".section");
  kernels.debug_ptx.resize(start);
  CHECK(Call(kernels).launch("local_arrays").findings().empty());
  check_only(Call(kernels).launch("overrun_tile").findings(), "tile-too-small", line,
             "tile (byte 284)");

  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    kernels.debug_ptx = whole.debug_ptx;
    const std::size_t from = start + random() % (whole.debug_ptx.size() - start);
    const std::size_t place =
        std::min(whole.debug_ptx.find(".b8 ", from), whole.debug_ptx.rfind(".b8 "));
    const bool is_cut = trial % 2 == 0;
    if (is_cut) {
      kernels.debug_ptx.erase(place, whole.debug_ptx.find('}', place) - place);
    } else {
      kernels.debug_ptx.insert(place, ".b8 " + std::to_string(random() % 256) + '\n');
    }
    INFO("trial " << trial);
    CHECK(Call(kernels).launch("local_arrays").findings().empty());
    const std::vector<Finding> findings = Call(kernels).launch("overrun_tile").findings();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].where.line == line);
  }
}
