#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

struct NsightMetric {
  const char* name;  // Nsight Compute's
  const char* key;   // in JSON
  const char* label;
};

inline constexpr NsightMetric nsight_metrics[] = {
    {"gpu__time_duration.sum", "nanoseconds", "time, ns"},
    {"dram__throughput.avg.pct_of_peak_sustained_elapsed", "memory_percent", "memory busy, %"},
    {"sm__throughput.avg.pct_of_peak_sustained_elapsed", "sm_percent", "SMs busy, %"},
    {"sm__warps_active.avg.pct_of_peak_sustained_active", "occupancy_percent",
     "achieved occupancy, %"},
    {"l1tex__t_sector_hit_rate.pct", "l1_hit_percent", "L1 hits, %"},
    {"lts__t_sector_hit_rate.pct", "l2_hit_percent", "L2 hits, %"},
    {"dram__bytes.sum", "memory_bytes", "memory traffic, bytes"},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "global_load_sectors",
     "global load sectors"},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "global_store_sectors",
     "global store sectors"},
    {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", "shared_load_wavefronts",
     "shared load wavefronts"},
    {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", "shared_store_wavefronts",
     "shared store wavefronts"},
};

/// By NsightMetric::key. A figure that the GPU does not offer is left out.
using NsightFigures = std::map<std::string, double>;

/// The first launch of each kernel, by symbol, from the text of `ncu --csv --page raw`.
std::map<std::string, NsightFigures> read_nsight_table(std::string_view text);

/// Runs a command under Nsight Compute. Throws an Error that says why it cannot.
std::map<std::string, NsightFigures> run_nsight(const Toolkit& toolkit,
                                                const std::vector<std::string>& command);

}  // namespace pmpp
