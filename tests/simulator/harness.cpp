#include "tests/simulator/harness.hpp"

#include "tests/support/catch.hpp"

namespace pmpp::simulator {

std::string kernel_text(const std::string& body, const std::string& declarations) {
  return ".version 8.0\n.target sm_80\n.address_size 64\n" + declarations + R"(
.visible .entry kernel(.param .u64 data) {
  .reg .pred %p<8>; .reg .b32 %r<16>; .reg .b64 %rd<8>;
  .loc 1 1 0
  ld.param.u64 %rd0, [data];
  mov.u32 %r0, %tid.x;
  mad.wide.u32 %rd1, %r0, 4, %rd0;
)" + body +
         R"(
  ret;
}
.file 1 "/course/kernel.cu"
.file 2 "/toolkit/header.h"
)";
}

Harness::Harness(std::string ptx, std::string debug_ptx, SimulationSettings settings) {
  settings.student_folders = {"/course"};
  if (settings.instruction_limit == 0) settings.instruction_limit = 20'000'000;
  device.begin(settings);
  device.load(std::move(ptx), std::move(debug_ptx));
  data = device.memory().allocate(1024, ObjectKind::argument);
  REQUIRE(data != nullptr);
}

Outcome Harness::run(unsigned threads, unsigned blocks) {
  Launch launch{device.find_kernel("kernel"), {blocks, 1, 1}, {threads, 1, 1}};
  REQUIRE(launch.kernel != nullptr);
  launch.resident_blocks = 16;
  launch.parameters.resize(sizeof(data->address));
  std::memcpy(launch.parameters.data(), &data->address, sizeof(data->address));
  return device.launch(launch);
}

std::vector<std::uint32_t> Harness::words(std::size_t count) const {
  std::vector<std::uint32_t> values(count);
  std::memcpy(values.data(), data->data, count * sizeof(std::uint32_t));
  return values;
}

const Finding& Harness::finding() {
  REQUIRE(device.report().findings.size() == 1);
  return device.report().findings.front();
}

}  // namespace pmpp::simulator
