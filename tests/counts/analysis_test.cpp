// The parts of estimates and profiles that no run on the simulator reaches.
#include "grader/estimate/extrapolation.hpp"
#include "grader/estimate/kernel_time.hpp"
#include "grader/profile/nsight.hpp"
#include "grader/profile/resources.hpp"
#include "tests/counts/counted.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::test {
namespace {

CountedCall call(double n, int launches, std::uint64_t threads, std::uint64_t instructions) {
  const LaunchRecord launch{
      .symbol = "kernel",
      .counts = {{"launches", 1}, {"threads", threads}, {"issue_slots", instructions}}};
  return {{.bytes = n, .flops = n}, std::vector(launches, launch)};
}

}  // namespace

TEST_CASE("a capped grid's fixed cost is not multiplied") {
  const KernelLoad load =
      extrapolate(call(1000, 1, 64, 5000 + 1000), call(4000, 1, 64, 5000 + 4000), {1e6, 1e6}).at(0);
  CHECK(load["threads"] == 64);
  CHECK(load["issue_slots"] == Approx(5000 + 1e6));
}

TEST_CASE("the idle threads of a ragged size are not multiplied") {
  const KernelLoad load =
      extrapolate(call(1024, 1, 1024, 1024), call(2049, 1, 3072, 3072), {1e6, 1e6}).at(0);
  CHECK(load["issue_slots"] == Approx(1e6));
}

TEST_CASE("a template's instance for ragged sizes grows from the one for round sizes") {
  CountedCall round = call(1024, 1, 1024, 1024);
  CountedCall ragged = call(2049, 1, 3072, 3072);
  round.launches[0].name = round.launches[0].symbol = "add<true>";
  ragged.launches[0].name = ragged.launches[0].symbol = "add<false>";
  CHECK(extrapolate(round, ragged, {1e6, 1e6}).at(0)["issue_slots"] == Approx(1e6));

  ragged.launches[0].name = ragged.launches[0].symbol = "another<false>";
  CHECK(extrapolate(round, ragged, {1e6, 1e6}).at(0)["issue_slots"] == Approx(1e6 * 3072 / 2049));
}

TEST_CASE("texture fetches take time") {
  const GpuModel model = find_gpu_model("h100", counts_folder / "../../data/gpus.json");
  KernelLoad load{.block = {256, 0, 0},
                  .counts = {{"launches", 1}, {"blocks", 1e4}, {"warps", 8e4}}};
  const double without = estimate_seconds(load, model);
  load.counts["texture_fetches"] = 1e9;
  CHECK(estimate_seconds(load, model) > 10 * without);
}

TEST_CASE("passes over the data grow as a logarithm") {
  const KernelLoad load = extrapolate(call(1 << 10, 10, 1 << 10, 1 << 10),
                                      call(1 << 14, 14, 1 << 14, 1 << 14), {1 << 24, 1 << 24})
                              .at(0);
  CHECK(load["launches"] == Approx(24));
  CHECK(load["issue_slots"] == Approx(24.0 * (1 << 24)));
}

TEST_CASE("occupancy agrees with what Nsight Compute gave for an H100") {
  const worker::Gpu h100{.capability = 90,
                         .threads_per_multiprocessor = 2048,
                         .blocks_per_multiprocessor = 32,
                         .shared_bytes_per_multiprocessor = 228 << 10};
  CHECK(occupancy_of({256, 32, 2048}, h100).blocks == 8);
  CHECK(occupancy_of({1024, 32, 8192}, h100).blocks == 2);
  // And with the rules of the toolkit's cuda_occupancy.h.
  CHECK(occupancy_of({32, 32, 0}, h100).limit == "block slots");
  CHECK(occupancy_of({256, 33, 0}, h100).blocks == 6);
  CHECK(occupancy_of({96, 168, 0}, h100).blocks == 4);
  CHECK(occupancy_of({64, 32, 37 << 10}, h100).blocks == 6);
  CHECK(occupancy_of({64, 32, (37 << 10) + 1}, h100).blocks == 5);
}

TEST_CASE("a called function's stack is not taken for the kernel's") {
  const Resources resources =
      read_resources(
          "ptxas info    : Compiling entry function '_Z1kv' for 'sm_89'\n"
          "ptxas info    : Function properties for _Z1kv\n"
          "    40 bytes stack frame, 24 bytes spill stores, 28 bytes spill loads\n"
          "ptxas info    : Used 32 registers, used 0 barriers, 360 bytes cmem[0]\n"
          "ptxas info    : Function properties for _Z1fv\n"
          "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n")
          .at("_Z1kv");
  CHECK(resources.registers == 32);
  CHECK(resources.stack_bytes == 40);
  CHECK(resources.spilled_bytes == 24);
}

TEST_CASE("Nsight Compute's table gives each kernel's first launch") {
  const auto kernels = read_nsight_table(R"csv(==PROF== Connected to process 7
"ID","Kernel Name","Block Size","dram__bytes.sum","gpu__time_duration.sum","lts__t_sector_hit_rate.pct"
"","","","byte","ns","%"
"0","_Z1kv","(16, 16, 1)","n/a","6,976","89.64"
"1","_Z1kv","(16, 16, 1)","1","2","3"
)csv");
  CHECK(kernels == std::map<std::string, NsightFigures>{
                       {"_Z1kv", {{"nanoseconds", 6976}, {"l2_hit_percent", 89.64}}}});
}

}  // namespace pmpp::test
