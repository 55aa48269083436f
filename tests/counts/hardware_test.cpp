// The counts and the estimates against what an H100 gave.
#include <fmt/core.h>

#include <cmath>

#include "grader/estimate/kernel_time.hpp"
#include "tests/counts/counted.hpp"
#include "tests/support/catch.hpp"

namespace pmpp::test {
namespace {

constexpr std::pair<const char*, const char*> metrics[] = {
    {"global_load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {"global_store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {"global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"shared_load_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {"shared_store_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
};

/// docs/counts.md explains each exception.
double allowed_difference(const std::string& label, const std::string& counter) {
  if (label == "append" && counter == "global_store_sectors") return 0.03;
  if (label == "ragged-rows" && counter == "global_load_sectors") return 0.1;
  if (label == "ragged-rows" && counter == "global_load_requests") return 0.4;
  return 0;
}

void compare_with_nsight(const std::string& program) {
  const auto launches = simulate(program + ".cu");
  const auto recorded = read_recording(program + ".csv");
  REQUIRE(launches.size() == recorded.size());
  for (const auto& [label, launch] : launches) {
    for (const auto& [counter, metric] : metrics) {
      const double measured = recorded.at(label).at(metric);
      const double counted = launch.counts.at(counter);
      INFO(fmt::format("{}, {}: {} counted, {} measured", label, counter, counted, measured));
      CHECK(std::abs(counted - measured) <= allowed_difference(label, counter) * measured);
    }
  }
}

struct Estimate {
  std::string label;
  double seconds;
  double measured;
};

std::vector<Estimate> estimate_workloads() {
  const auto half = simulate("workloads.cu", "half");
  const auto times = read_recording("times.csv");
  const GpuModel model = find_gpu_model("h100", counts_folder / "../../data/gpus.json");
  std::vector<Estimate> estimates;
  for (const auto& [label, launch] : simulate("workloads.cu")) {
    const std::map<std::string, double>& row = times.at(label);
    const auto work = [&](double n) {
      return Work{.bytes = std::pow(n, std::min(row.at("power"), 2.0)),
                  .flops = std::pow(n, row.at("power"))};
    };
    const std::vector<KernelLoad> loads =
        extrapolate({work(row.at("small") / 2), {half.at(label)}},
                    {work(row.at("small")), {launch}}, work(row.at("large")));
    estimates.push_back({label, estimate_seconds(loads.at(0), model), row.at("seconds")});
  }
  return estimates;
}

}  // namespace

TEST_CASE("single requests cost what Nsight Compute measured") {
  compare_with_nsight("patterns");
}

TEST_CASE("whole kernels cost what Nsight Compute measured") {
  compare_with_nsight("workloads");
}

TEST_CASE("the model still fits the recorded times") {
  std::string table;
  int within = 0;
  const std::vector<Estimate> estimates = estimate_workloads();
  for (const auto& [label, seconds, measured] : estimates) {
    table += fmt::format("| {} | {:.3f} | {:.3f} | {:.2f} |\n", label, 1e3 * seconds,
                         1e3 * measured, seconds / measured);
    within += seconds < 2 * measured && measured < 2 * seconds ? 1 : 0;
  }
  fmt::print("| Kernel | Estimate, ms | Measured, ms | Ratio |\n|---|---|---|---|\n{}", table);
  CHECK(within >= 0.9 * estimates.size());
}

}  // namespace pmpp::test
