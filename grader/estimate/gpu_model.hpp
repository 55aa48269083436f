#pragma once

#include <string>

#include "grader/support/paths.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp {

/// A GPU that is not here, as data/gpus.json describes it.
struct GpuModel {
  worker::Gpu gpu;
  double cycles_per_second = 0;
  double double_lanes = 0;            // per SM
  double tensor_flops_per_cycle = 0;  // per SM
  double memory_bytes_per_second = 0;
  double in_bytes_per_second = 0;  // from pageable host memory
  double out_bytes_per_second = 0;
  double launch_seconds = 0;

  worker::Ceilings ceilings() const;
};

/// The default one if `id` is empty. Throws a UsageError that lists the known ones.
GpuModel find_gpu_model(const std::string& id,
                        const fs::path& file = share_folder() / "data/gpus.json");

}  // namespace pmpp
