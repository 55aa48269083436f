#include "grader/estimate/kernel_time.hpp"

#include <algorithm>
#include <cmath>

namespace pmpp {
namespace {

// In cycles, and for one SM unless said otherwise. Those that are not the architecture's own are
// fitted to tests/counts/recorded/times.csv.
constexpr double sector_bytes = 32;
constexpr double issues_per_cycle = 3.5;
constexpr double special_lanes = 16;
constexpr double texture_units = 4;
constexpr double l2_load_cycles = 1.2;       // per sector
constexpr double l2_store_cycles = 3.8;      // per sector
constexpr double atomic_turn_cycles = 1.65;  // for the whole GPU
constexpr double block_start_cycles = 160;
constexpr double memory_latency = 700;
constexpr double l2_latency = 260;
constexpr double l1_latency = 35;
constexpr double instruction_latency = 5;
constexpr double barrier_latency = 40;
constexpr double overlap = 4;  // 1 would add the limits up, and infinity take only the worst

double memory_sectors(const KernelLoad& load, const GpuModel& model) {
  const double distinct = load["distinct_load_sectors"] + load["distinct_store_sectors"];
  const double launch_bytes = distinct * sector_bytes / load["launches"];
  // The half of L2 that is near an SM is what serves it.
  const double missing = std::max(0.0, 1 - model.gpu.l2_bytes / 2.0 / std::max(launch_bytes, 1.0));
  // Blocks that share whole sectors run at about the same time; scattered accesses meet by chance.
  const double scattered =
      1 - load["global_load_ideal_sectors"] / std::max(load["global_load_sectors"], 1.0);
  const double repeats = std::max(0.0, load["block_load_sectors"] - load["distinct_load_sectors"]);
  const double first_launch = distinct / load["launches"];
  return (missing > 0 ? distinct : first_launch) + repeats * missing * std::pow(scattered, 4);
}

/// The time that all warps together spend waiting, which other resident warps can hide.
double waiting_cycles(const KernelLoad& load, double from_memory) {
  const double waits = load["load_waits"];
  const double per_wait =
      std::max(load["global_load_sectors"] / std::max(load["global_load_requests"], 1.0), 1.0);
  const double past_l1 = std::min(waits, load["block_load_sectors"] / per_wait);
  const double past_l2 = std::min({past_l1, load["distinct_load_sectors"] / per_wait, from_memory});
  return past_l2 * memory_latency + (past_l1 - past_l2) * l2_latency +
         (waits - past_l1) * l1_latency + load["issue_slots"] * instruction_latency +
         load["barriers"] * load["warps"] / load["blocks"] * barrier_latency;
}

}  // namespace

double estimate_seconds(const KernelLoad& load, const GpuModel& model) {
  const double blocks = std::max(load["blocks"] / load["launches"], 1.0);
  const double all_sms = model.gpu.multiprocessors;
  const double sms = std::min(all_sms, blocks);
  const double resident_warps =
      std::min(blocks, all_sms * std::max<double>(occupancy_of(load.block, model.gpu).blocks, 1)) *
      load["warps"] / load["blocks"];
  const double from_memory = memory_sectors(load, model);
  const double through_l1 =
      load["shared_load_wavefronts"] + load["shared_store_wavefronts"] +
      load["shared_atomic_wavefronts"] + load["shuffles"] + load["cache_lines"] +
      (load["local_loads"] + load["local_stores"]) / 32 + load["constant_load_replays"];
  const double limits[] = {
      load["issue_slots"] / issues_per_cycle / sms,
      load["double_flops"] / 2 / model.double_lanes / sms,
      load["tensor_flops"] / model.tensor_flops_per_cycle / sms,
      load["special_functions"] / special_lanes / sms,
      load["texture_fetches"] / texture_units / sms,
      through_l1 / sms,
      (load["block_load_sectors"] * l2_load_cycles +
       (load["global_store_sectors"] + load["global_atomic_sectors"]) * l2_store_cycles) /
          sms,
      from_memory * sector_bytes / model.memory_bytes_per_second * model.cycles_per_second,
      load["atomic_turns"] * atomic_turn_cycles,
      load["blocks"] * block_start_cycles / sms,
      waiting_cycles(load, from_memory) / resident_warps};
  double sum = 0;
  for (const double cycles : limits) sum += std::pow(cycles, overlap);
  return load["launches"] * model.launch_seconds +
         std::pow(sum, 1 / overlap) / model.cycles_per_second;
}

}  // namespace pmpp
