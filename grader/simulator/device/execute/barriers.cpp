// Block barriers. As on a GPU, a warp counts as arrived once all its live lanes have.
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

/// The sources are the barrier's number, the count of threads and, for a reduction, the vote.
struct BarrierOptions {
  enum class Reduction : std::uint8_t { count, all, any, none };
  Reduction reduction = Reduction::none;
  bool waits = true;
  bool is_aligned = true;
};

void write_reduction(Warp& warp, const Path& path, const Barrier& barrier) {
  const auto reduction = path.next->options_as<BarrierOptions>().reduction;
  const Operand& destination = path.next->destinations[0];
  warp.enter(*path.frame, path.lanes);
  if (reduction == BarrierOptions::Reduction::count) {
    PerLane<std::uint32_t> counts;
    counts.fill(barrier.true_votes);
    warp.write<std::uint32_t>(destination, counts);
  } else {
    const bool holds = reduction == BarrierOptions::Reduction::all
                           ? barrier.true_votes == barrier.votes
                           : barrier.true_votes != 0;
    warp.write_predicate(destination, holds ? all_lanes : 0);
  }
  if (warp.tracks_undefined) set_undefined(warp, destination, {});
}

void open_barrier(Grid& grid, Block& block, unsigned number) {
  Barrier& barrier = block.barriers[number];
  if (grid.is_observed()) {
    // Part of a warp may be here already for the barrier's next use.
    std::vector<BarrierArrival> early;
    std::erase_if(barrier.arrivals, [&](const BarrierArrival& arrival) {
      const bool is_early = !has_lane(barrier.warps_arrived, arrival.site.warp);
      if (is_early) early.push_back(arrival);
      return is_early;
    });
    grid.raise(&Observer::barrier_release, BarrierRelease{&block.id, number, barrier.arrivals});
    barrier.arrivals.assign(early.begin(), early.end());
  }
  for (const unsigned warp_number : EachLane{barrier.warps_arrived}) {
    Warp& warp = block.warps[warp_number];
    barrier.arrived[warp_number] = 0;
    for (Path& path : warp.paths) {
      if (path.state != Path::State::at_barrier || path.barrier != number) continue;
      if (path.next->destination_count != 0) write_reduction(warp, path, barrier);
      path = {path.next + 1, path.frame, path.join, path.lanes};
    }
  }
  barrier.warps_arrived = barrier.votes = barrier.true_votes = 0;
}

void settle(Warp& warp, unsigned number) {
  Block& block = *warp.block;
  Barrier& barrier = block.barriers[number];
  const LaneMask arrived = barrier.arrived[warp.number];
  if (arrived != 0 && (warp.alive & ~arrived) == 0) barrier.warps_arrived |= lane_bit(warp.number);
  if (barrier.warps_arrived == 0) return;
  if ((block.live_warps & ~barrier.warps_arrived) == 0 ||
      (barrier.expected_threads != 0 &&
       std::popcount(barrier.warps_arrived) * warp_size >= barrier.expected_threads)) {
    open_barrier(*warp.grid, block, number);
  }
}

}  // namespace

void run_barrier(Warp& warp, Path path) {
  const Instruction& instruction = *path.next;
  const auto options = instruction.options_as<BarrierOptions>();
  const unsigned lane = first_lane(path.lanes);
  const unsigned number = warp.read<std::uint32_t>(instruction.sources[0])[lane];
  if (number >= barrier_count) {
    stop_crashed(instruction, warp, "A block has only the barriers 0 to 15.");
  }
  Barrier& barrier = warp.block->barriers[number];
  warp.block->barriers_in_use |= lane_bit(number);
  barrier.expected_threads = warp.read<std::uint32_t>(instruction.sources[1])[lane];
  barrier.arrived[warp.number] |= path.lanes;
  if (options.reduction != BarrierOptions::Reduction::none) {
    barrier.votes += std::popcount(path.lanes);
    barrier.true_votes += std::popcount(warp.read_predicate(instruction.sources[2]) & path.lanes);
    if (warp.tracks_undefined) {
      report_undefined(warp, instruction, undefined_in(warp, instruction, instruction.sources[2]),
                       UndefinedUse::Kind::branch);
    }
  }
  if (warp.grid->is_observed()) {
    barrier.arrivals.push_back({warp.site(instruction), number, barrier.expected_threads,
                                options.waits, options.is_aligned, path.frame->call_path});
    warp.grid->raise(&Observer::barrier_arrive, barrier.arrivals.back());
  }
  if (options.waits) {
    path.state = Path::State::at_barrier;
    path.barrier = static_cast<std::uint8_t>(number);
    warp.park(path);
  } else {
    ++path.next;
    warp.resume(path);
  }
  settle(warp, number);
}

void settle_barriers(Warp& warp) {
  for (const unsigned number : EachLane{warp.block->barriers_in_use}) settle(warp, number);
}

bool decode_barrier(Decoder& decoder) {
  const bool is_bar = decoder.opcode() == "bar";
  if ((!is_bar && decoder.opcode() != "barrier") || decoder.has("warp")) return false;
  decoder.take("cta");
  BarrierOptions options{.is_aligned = decoder.take("aligned") || is_bar};
  std::size_t first = 0;
  std::size_t end = decoder.operand_count();
  if (decoder.take("red")) {
    const auto reduction = decoder.take_one_of({"popc", "and", "or"});
    if (!reduction || end < 3) decoder.unsupported();
    options.reduction = static_cast<BarrierOptions::Reduction>(*reduction);
    decoder.take_type();
    decoder.destination(first++, *reduction == 0 ? Type::u32 : Type::pred);
    --end;
  } else if (decoder.take("arrive")) {
    options.waits = false;
  } else if (!decoder.take("sync")) {
    decoder.unsupported();
  }
  scalar_source(decoder, first, Type::u32);
  if (first + 1 < end) {
    scalar_source(decoder, first + 1, Type::u32);
  } else {
    decoder.literal_source(0, Type::u32);
  }
  if (first != 0) decoder.source(end, Type::pred);
  decoder.instruction.flow = Flow::barrier;
  decoder.instruction.set_options(options);
  return true;
}

}  // namespace pmpp::simulator
