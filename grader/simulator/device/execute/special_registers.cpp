#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t cycles_per_look = 64;  // so that waiting on the clock ends soon
constexpr unsigned warps_per_multiprocessor = 64;

std::uint64_t read_clock(Warp& warp, unsigned /*axis*/) {
  ++warp.polls;
  return (warp.grid->device.clock += cycles_per_look) + warp.grid->instructions;
}

/// Cooperative groups find their workspace here, or null if the launch is not cooperative.
std::uint64_t grid_barrier(const Warp& warp) {
  return warp.grid->launch.cooperative ? warp.grid->device.grid_barrier->address : 0;
}

/// A register with the same value in every lane.
struct Uniform {
  std::string_view name;
  std::uint64_t (*read)(Warp& warp, unsigned axis);
};

// clang-format off
constexpr std::array<Uniform, 17> uniforms{{
    {"%ctaid", [](Warp& w, unsigned axis) -> std::uint64_t { return w.block->id.index[axis]; }},
    {"%ntid", [](Warp& w, unsigned axis) -> std::uint64_t { return w.grid->launch.block[axis]; }},
    {"%nctaid", [](Warp& w, unsigned axis) -> std::uint64_t { return w.grid->launch.grid[axis]; }},
    {"%warpid", [](Warp& w, unsigned) -> std::uint64_t { return w.number; }},
    {"%nwarpid", [](Warp&, unsigned) -> std::uint64_t { return warps_per_multiprocessor; }},
    {"%smid", [](Warp& w, unsigned) -> std::uint64_t {
       return w.block->id.number % std::max(w.grid->launch.multiprocessors, 1U); }},
    {"%nsmid", [](Warp& w, unsigned) -> std::uint64_t { return w.grid->launch.multiprocessors; }},
    {"%gridid", [](Warp& w, unsigned) -> std::uint64_t {
       return w.grid->device.report.launches.size() + (w.grid->is_rehearsal ? 1 : 0); }},
    {"%dynamic_smem_size", [](Warp& w, unsigned) -> std::uint64_t {
       return w.grid->launch.dynamic_shared_bytes; }},
    {"%total_smem_size", [](Warp& w, unsigned) -> std::uint64_t { return w.grid->shared_bytes; }},
    {"%envreg1", [](Warp& w, unsigned) { return grid_barrier(w) >> 32; }},
    {"%envreg2", [](Warp& w, unsigned) { return grid_barrier(w) & UINT32_MAX; }},
    {"%clock", read_clock},
    {"%clock64", read_clock},
    {"%globaltimer", read_clock},
    {"%globaltimer_lo", read_clock},
    {"%globaltimer_hi", [](Warp& w, unsigned) { return read_clock(w, 0) >> 32; }},
}};

/// A register that depends on the lane alone.
struct OfLane {
  std::string_view name;
  std::uint32_t (*read)(unsigned lane);
};

constexpr std::array<OfLane, 6> of_lanes{{
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", [](unsigned lane) { return lane_bit(lane); }},
    {"%lanemask_lt", [](unsigned lane) { return lane_bit(lane) - 1; }},
    {"%lanemask_le", [](unsigned lane) { return lane_bit(lane) * 2 - 1; }},
    {"%lanemask_gt", [](unsigned lane) { return ~(lane_bit(lane) * 2 - 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~(lane_bit(lane) - 1); }},
}};
// clang-format on

// Instruction::options is the row of a table, and Instruction::constant the axis.
template <class T>
void run_uniform(const Instruction& instruction, Lanes& lanes) {
  const auto axis = static_cast<unsigned>(instruction.constant);
  const auto value = static_cast<T>(uniforms[instruction.options].read(warp_of(lanes), axis));
  PerLane<T> values;
  values.fill(value);
  lanes.write<T>(instruction.destinations[0], values);
}

void run_of_lane(const Instruction& instruction, Lanes& lanes) {
  PerLane<std::uint32_t> values;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    values[lane] = of_lanes[instruction.options].read(lane);
  }
  lanes.write<std::uint32_t>(instruction.destinations[0], values);
}

void run_thread_index(const Instruction& instruction, Lanes& lanes) {
  const Warp& warp = warp_of(lanes);
  const std::uint32_t* indices =
      &warp.grid->thread_indices[instruction.constant][warp.number * warp_size];
  PerLane<std::uint32_t> values;
  for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = indices[lane];
  lanes.write<std::uint32_t>(instruction.destinations[0], values);
}

}  // namespace

std::optional<Instruction> read_special_register(std::string_view name, unsigned lane_bytes) {
  Instruction instruction;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    instruction.constant = name.back() - 'x';
    name.remove_suffix(2);
  }
  for (std::size_t row = 0; row < uniforms.size(); ++row) {
    if (uniforms[row].name != name) continue;
    instruction.options = row;
    instruction.handler =
        lane_bytes == 8 ? run_uniform<std::uint64_t> : fastest<run_uniform<std::uint32_t>>();
    return instruction;
  }
  if (lane_bytes != 4) return std::nullopt;
  if (name == "%tid") instruction.handler = fastest<run_thread_index>();
  for (std::size_t row = 0; row < of_lanes.size(); ++row) {
    if (of_lanes[row].name != name) continue;
    instruction.options = row;
    instruction.handler = run_of_lane;
  }
  return instruction.handler != nullptr ? std::optional(instruction) : std::nullopt;
}

}  // namespace pmpp::simulator
