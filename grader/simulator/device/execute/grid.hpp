#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "grader/simulator/device/execute/warp.hpp"
#include "grader/simulator/device/state.hpp"

namespace pmpp::simulator {

inline constexpr unsigned barrier_count = 16;

struct Barrier {
  PerLane<LaneMask> arrived{};      // by warp
  std::uint32_t warps_arrived = 0;  // a bit for each warp whose live lanes are all here
  unsigned expected_threads = 0;    // 0 means the whole block
  unsigned votes = 0;               // for bar.red
  unsigned true_votes = 0;
  std::vector<BarrierArrival> arrivals;  // only while there are observers
};

struct Block {
  BlockId id;
  bool has_started = false;
  std::uint32_t live_warps = 0;  // a bit for each
  unsigned first_warp = 0;       // in each pass
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  std::vector<OriginId> shared_shadow;
  std::array<Barrier, barrier_count> barriers;
  std::uint32_t barriers_in_use = 0;  // a bit for each
};

/// A shared object as this launch has it.
struct SharedSlot {
  std::uint32_t address = 0;
  std::uint32_t size = 0;
  std::uint32_t packed_offset = 0;
  Object* object = nullptr;
};

/// Thrown to end a launch. Unless an earlier fault explains it, the finding goes in the report.
struct Stop {
  Outcome outcome;
  Finding finding;
};

/// One run of one launch.
struct Grid {
  DeviceState& device;
  const Launch& launch;
  Program& program;
  bool is_rehearsal;

  unsigned threads = 0;  // per block
  std::array<std::vector<std::uint32_t>, 3> thread_indices;
  std::uint32_t shared_bytes = 0;
  unsigned shared_shift = 0;
  std::vector<SharedSlot> shared_slots;  // by shared address >> shared_shift

  std::uint64_t instructions = 0;
  std::uint64_t instruction_limit = UINT64_MAX;
  std::uint64_t progress = 0;         // counts what may end another warp's wait: stores and exits
  Outcome fault = Outcome::finished;  // the first invalid access

  /// While looking for a livelock, turns are short and stores count only if they change memory.
  bool is_probing = false;

  Frame& new_frame(Routine& routine, LaneMask lanes);
  void free_frame(Frame& frame) { free_frames[frame.routine].push_back(&frame); }
  std::deque<Frame> frames;
  std::unordered_map<const Routine*, std::vector<Frame*>> free_frames;
  std::uint64_t frame_bytes = 0;

  template <class Event, class... Arguments>
  void raise(Event event, const Arguments&... arguments) const {
    for (const auto& observer : device.observers) ((*observer).*event)(arguments...);
  }
  [[nodiscard]] bool is_observed() const { return !device.observers.empty(); }
};

/// Runs a launch's optimised build or, with no record, rehearses its -G build.
Outcome run_grid(DeviceState& device, const Launch& launch, LaunchRecord* record);

/// Runs every block of a prepared grid. Throws Stop.
void schedule_blocks(Grid& grid, Routine& kernel);

/// A finding about a warp's active lanes.
Finding finding_about(const Warp& warp, const Instruction& instruction, std::string kind,
                      std::string cause, std::string message);

}  // namespace pmpp::simulator
