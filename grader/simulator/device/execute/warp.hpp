#pragma once

#include <cstdint>
#include <vector>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/device/routine.hpp"

namespace pmpp::simulator {

struct Block;
struct Grid;

inline constexpr std::int32_t no_join = -1;

/// The lanes of a register that hold undefined values, and where one of them came from.
struct Undefined {
  LaneMask lanes = 0;
  OriginId origin = defined_value;
  bool is_masked = false;  // by an `and`, which may have cleared a field for a new value
};

/// One call of a function, shared by the lanes that made it together.
struct Frame {
  Routine* routine = nullptr;
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  const Line* students_line = nullptr;  // of the innermost call that is the student's
  std::uint64_t call_path = 0;
  std::int32_t return_join = no_join;
  unsigned depth = 0;
  LaneMask lanes = 0;  // those that have not returned

  std::vector<Slot> registers;
  std::vector<std::byte> local;  // lane n's share starts at n * routine->local_bytes
  // Only while undefined values are tracked:
  std::vector<Undefined> undefined;  // by register slot
  std::vector<OriginId> local_shadow;
};

/// Where lanes that took different branches wait for each other. Joins nest.
struct Join {
  const Instruction* at = nullptr;
  Frame* frame = nullptr;
  std::int32_t parent = no_join;
  LaneMask expected = 0;  // 0 marks an unused entry
  LaneMask arrived = 0;
};

/// Lanes that run together. A live lane is in one path, or has arrived at one join.
struct Path {
  /// `looping` is ready, but has just jumped back and may have to yield.
  enum class State : std::uint8_t { ready, looping, yielded, at_barrier, at_collective };
  const Instruction* next = nullptr;  // or the one that it waits at
  Frame* frame = nullptr;
  std::int32_t join = no_join;
  LaneMask lanes = 0;
  State state = State::ready;
  std::uint8_t barrier = 0;
};

/// Values on their way between registers and memory.
struct Transfer {
  static constexpr unsigned max_bytes = 16;
  alignas(32) std::array<std::byte, warp_size * max_bytes> bytes;  // lane n's start at n * size
  std::array<Undefined, 4> undefined{};                            // by element of the vector
};

/// A cp.async whose data has been read but has not arrived.
struct PendingCopy {
  const Instruction* instruction = nullptr;
  const Line* line = nullptr;
  LaneMask lanes = 0;
  PerLane<std::uint64_t> addresses{};
  PerLane<std::uint32_t> groups{};
  Transfer values;
};

struct Warp : Lanes {
  Grid* grid = nullptr;
  Block* block = nullptr;
  Frame* frame = nullptr;  // of the running path
  std::uint32_t number = 0;
  LaneMask alive = 0;
  bool is_watched = false;  // whether accesses must take the way that raises events
  bool tracks_undefined = false;
  unsigned polls = 0;  // looks at memory that others may change, since it last changed any itself
  unsigned long_turns = 0;

  std::vector<Path> paths;
  std::vector<Join> joins;
  std::vector<PendingCopy> pending_copies;
  PerLane<std::uint32_t> copy_groups{};  // how many each lane has committed

  /// Makes a frame's registers the ones that handlers see.
  void enter(Frame& entered, LaneMask lanes) {
    frame = &entered;
    active = lanes;
    banks = {reinterpret_cast<std::byte*>(entered.registers.data()),
             reinterpret_cast<std::byte*>(entered.routine->literals.data())};
  }
  /// The active lanes at an instruction of the current frame.
  [[nodiscard]] Site site(const Instruction& instruction) const;

  /// Adds a path, unless it stands at its join and must wait there.
  void resume(Path path);
  /// Adds a path, merging it with one in the same place and state.
  void park(const Path& path);
  /// A join for all of a path's lanes; the path's own if that is in the same place.
  std::int32_t open_join(const Path& path, const Instruction* at);
  /// Stops expecting a path's lanes at each of its joins inside `outer`.
  void abandon_joins(const Path& path, std::int32_t outer);
  /// Lets the lanes at the innermost join go on without the others. False if none are waiting.
  bool release_a_join();

 private:
  void release(std::int32_t index);
};

inline Warp& warp_of(Lanes& lanes) {
  return static_cast<Warp&>(lanes);
}

/// Runs a warp until it ends, waits, or has had its turn. True in the last case.
bool run_warp(Warp& warp);

// What the interpreter calls for the instructions that move lanes between paths. Each takes over
// the path, whose `next` is the instruction and whose lanes are the warp's active ones.
void run_indexed_branch(Warp& warp, Path path);
void run_call(Warp& warp, Path path);
void run_return(Warp& warp, const Path& path);
void run_exit(Warp& warp, const Path& path);
void run_barrier(Warp& warp, Path path);
/// True if it completed at once, and the path is still the caller's to continue.
bool run_collective(Warp& warp, Path path);

/// After lanes have exited, completes the barriers and collectives that waited only for them.
void settle_barriers(Warp& warp);
void settle_collectives(Warp& warp);

/// Lets all the active lanes' cp.async copies arrive.
void finish_copies(Warp& warp);

/// Runs vprintf, malloc and their kin. False if `name` is not one.
bool run_builtin(Warp& warp, const Instruction& call, std::string_view name);

}  // namespace pmpp::simulator
