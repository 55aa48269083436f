#include "grader/estimate/gpu_model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/course/fields.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr double single_lanes = 128;  // per SM

GpuModel read_model(const Fields& fields) {
  const auto positive = [&](const char* key) {
    if (fields.number(key) <= 0) throw fields.complaint(fmt::format("\"{}\" must be above 0", key));
    return fields.number(key);
  };
  const auto whole = [&](const char* key, double unit = 1) {
    return static_cast<int>(std::lround(positive(key) * unit));
  };
  GpuModel model{.cycles_per_second = positive("clock_mhz") * 1e6,
                 .double_lanes = positive("double_lanes_per_sm"),
                 .tensor_flops_per_cycle = positive("tensor_flops_per_sm_cycle"),
                 .memory_bytes_per_second = positive("memory_gb_per_second") * 1e9,
                 .in_bytes_per_second = positive("copy_in_gb_per_second") * 1e9,
                 .out_bytes_per_second = positive("copy_out_gb_per_second") * 1e9,
                 .launch_seconds = positive("launch_microseconds") * 1e-6};
  model.gpu.name = fields.text("name");
  model.gpu.capability = whole("capability", 10);
  model.gpu.multiprocessors = whole("multiprocessors");
  model.gpu.l2_bytes = whole("l2_mib", 1 << 20);
  model.gpu.threads_per_multiprocessor = whole("threads_per_sm");
  model.gpu.blocks_per_multiprocessor = whole("blocks_per_sm");
  model.gpu.shared_bytes_per_multiprocessor = whole("shared_kib_per_sm", 1 << 10);
  return model;
}

}  // namespace

worker::Ceilings GpuModel::ceilings() const {
  return {memory_bytes_per_second, 2 * single_lanes * gpu.multiprocessors * cycles_per_second};
}

GpuModel find_gpu_model(const std::string& id, const fs::path& file) {
  const nlohmann::json json = read_json(file);
  const Fields top(json, display_path(file), {"default", "gpus"});
  const std::string wanted = id.empty() ? top.text("default") : lower_case(id);
  std::vector<std::string> known;
  for (const Fields& fields : top.objects(
           "gpus", {"id", "name", "source", "capability", "multiprocessors", "clock_mhz",
                    "threads_per_sm", "blocks_per_sm", "shared_kib_per_sm", "double_lanes_per_sm",
                    "tensor_flops_per_sm_cycle", "memory_gb_per_second", "l2_mib",
                    "copy_in_gb_per_second", "copy_out_gb_per_second", "launch_microseconds"})) {
    if (fields.text("id") == wanted) return read_model(fields);
    known.push_back(fields.text("id"));
  }
  throw UsageError(fmt::format("There is no GPU model called \"{}\".", wanted),
                   fmt::format("The models are: {}.", join(known, ", ")));
}

}  // namespace pmpp
