#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grader/findings/simulation.hpp"
#include "grader/simulator/device/instruction.hpp"
#include "grader/simulator/device/launch.hpp"
#include "grader/simulator/memory/object.hpp"
#include "grader/simulator/ptx/syntax.hpp"

// What checks and counters see. An event covers one instruction of one warp, arrives in the order
// of execution on one thread, and is valid only during the call.
namespace pmpp::simulator {

class Device;

struct LaunchEvent {
  const Launch& launch;
  const ptx::Module& module;  // the build that runs
  /// A silent run of the -G build just before the real one. Memory is rolled back after it, so
  /// observers keep its findings but forget its accesses and counts.
  bool is_rehearsal;
  LaunchRecord* record;  // for counts; null in a rehearsal
  std::uint32_t shared_bytes;
  std::span<Object* const> shared_objects;
};

struct BlockId {
  Index3 index{};
  std::uint64_t number = 0;  // index, flattened with x fastest
  std::uint32_t slot = 0;    // small; distinct among running blocks, and reused after block_end
};

/// Which lanes of which warp executed which instruction.
struct Site {
  const Instruction* instruction = nullptr;
  const Line* line = nullptr;  // the student's innermost line on the call stack, if there is one
  const ptx::Function* function = nullptr;
  const BlockId* block = nullptr;
  std::uint32_t warp = 0;  // lane n is thread 32 * warp + n of the block
  LaneMask lanes = 0;
};

enum class AccessKind : std::uint8_t { load, store, atomic };
enum class Order : std::uint8_t { weak, volatile_, relaxed, acquire, release, acq_rel, seq_cst };
enum class Scope : std::uint8_t { block, device, system };
enum class AtomicOperation : std::uint8_t {
  none,
  add,
  min,
  max,
  inc,
  dec,
  and_,
  or_,
  xor_,
  exch,
  cas
};

/// Valid accesses to one object. An instruction whose lanes reach several objects raises an event
/// for each, in a row. Stores are announced before they land, atomics after. Parameters raise none.
struct MemoryAccess {
  Site site;
  AccessKind kind = AccessKind::load;
  Order order = Order::weak;
  Scope scope = Scope::device;
  AtomicOperation operation = AtomicOperation::none;
  bool is_noncoherent = false;  // ld.global.nc
  bool is_async = false;        // cp.async: loads when issued, stores at the wait
  bool returns_value = true;    // false for red
  bool is_first_part = true;    // false for the instruction's second and later objects
  std::uint32_t size = 0;       // bytes per lane, a whole vector's; accesses are aligned to it
  const Object* object = nullptr;
  const std::uint32_t* offsets = nullptr;    // per lane, into the object
  const std::uint64_t* addresses = nullptr;  // per lane, generic; good for all of request_lanes
  LaneMask request_lanes = 0;                // the instruction's lanes, over all its parts
  const std::byte* contents = nullptr;       // the object's bytes (this block's); null for a local
  const std::byte* stored = nullptr;         // stores, atomics: lane n's new value at n * stride
  const std::byte* previous = nullptr;       // atomics: the value that lane n found, likewise
  std::uint32_t stride = 0;
};

enum class AccessProblem : std::uint8_t {
  out_of_bounds,
  misaligned,
  freed,
  no_object,    // a null, host or wild pointer
  wrong_space,  // such as a store to constant memory
};

/// Lanes whose access was dropped. They share the problem and the object.
struct InvalidAccess {
  Site site;
  AccessKind kind = AccessKind::load;
  AccessProblem problem = AccessProblem::no_object;
  std::uint32_t size = 0;
  const Object* object = nullptr;            // null for no_object
  const std::uint64_t* addresses = nullptr;  // per lane, generic
  const std::int64_t* offsets = nullptr;     // per lane, from the object's start
};

/// Lanes reach a block barrier. A divergent warp arrives in several parts.
struct BarrierArrival {
  Site site;
  unsigned barrier = 0;
  unsigned expected_threads = 0;  // 0 means the whole block
  bool waits = true;              // false for bar.arrive
  bool is_aligned = true;         // __syncthreads: all must reach the same instruction
  std::uint64_t call_path = 0;    // a hash of the call stack, which tells callers apart at -G
};

/// A barrier opens: everyone expected has arrived or exited.
struct BarrierRelease {
  const BlockId* block = nullptr;
  unsigned barrier = 0;
  std::span<const BarrierArrival> arrivals;
};

enum class Collective : std::uint8_t { sync, shuffle, vote, match, reduce };

/// A `_sync` operation completes. Of these only `sync` (__syncwarp) orders memory.
struct WarpSync {
  Site site;  // site.lanes took part, perhaps from several branches
  Collective kind = Collective::sync;
  LaneMask mask = 0;            // as the program gave it; it may name exited lanes
  LaneMask outside_mask = 0;    // lanes that executed it without being in their own mask
  LaneMask absent_sources = 0;  // shuffles: lanes that read a lane which took no part
};

struct Fence {
  Site site;
  Order order = Order::seq_cst;
  Scope scope = Scope::device;
};

/// The first time that one instruction read undefined bytes of one object (null for a register
/// that was never set, or for a shuffle from an absent lane).
struct Origin {
  const Line* line = nullptr;
  const Object* object = nullptr;
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  Index3 block{};
  Index3 thread{};
  const Kernel* kernel = nullptr;
  bool is_absent_lane = false;
  const ptx::Function* function = nullptr;
  std::string_view register_name;  // of a register that was never set
  bool is_only_moved = false;      // so far. `line` and the thread then pass to its first real use.
};

/// site.lanes used an undefined value. Stores are raised for global memory only.
struct UndefinedUse {
  enum class Kind : std::uint8_t { address, branch, store };
  Site site;
  Kind kind = Kind::address;
  OriginId origin = never_written;
  const Object* object = nullptr;  // the store's
};

/// The host touches device memory. Raised before it happens; a copy within the device raises a
/// `read` and then a `write`.
struct HostAccess {
  enum class Kind : std::uint8_t { read, write, fill, release };
  Kind kind = Kind::read;
  const Object* object = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool reaches_host = false;  // a read whose bytes leave the device
  bool is_compared = false;   // a read of an output, for judging
  const StreamOrder* order = nullptr;
  SourceLine where;  // of the host's call, if known
};

/// A variable within a function's local depot.
struct LocalVariable {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::size_t element_bytes = 0;
};

class Observer {
 public:
  virtual ~Observer() = default;

  /// The costlier services, which are off unless some observer asks.
  struct Needs {
    bool instructions = false;      // `instruction` events
    bool undefined_values = false;  // shadows and `undefined_use` events
  };
  [[nodiscard]] virtual Needs needs() const { return {}; }

  /// Asked once for each function that has a depot, when it is first decoded. The variables given
  /// become separate objects, if the function reaches them as %SP plus a constant, as -G code does.
  virtual std::vector<LocalVariable> local_variables(const ptx::Module& /*module*/,
                                                     const ptx::Function& /*function*/) {
    return {};
  }

  virtual void launch_begin(const LaunchEvent& /*launch*/) {}
  /// After a launch that stopped early, running blocks get no block_end.
  virtual void launch_end(const LaunchEvent& /*launch*/, Outcome /*outcome*/) {}
  virtual void block_begin(const BlockId& /*block*/) {}
  virtual void block_end(const BlockId& /*block*/) {}

  /// Every PTX instruction, before it runs. site.lanes passed its guard, of the `converged` ones.
  virtual void instruction(const Site& /*site*/, LaneMask /*converged*/) {}
  virtual void branch(const Site& /*site*/, LaneMask /*taken*/) {}
  virtual void threads_exit(const Site& /*site*/) {}

  virtual void memory_access(const MemoryAccess& /*access*/) {}
  /// Where a cp.async that has just been issued will store. It has no values yet.
  virtual void async_store_issued(const MemoryAccess& /*access*/) {}
  /// Return true if it is harmless. It is then dropped without an event, and the launch succeeds.
  virtual bool excuses(const InvalidAccess& /*access*/) { return false; }
  /// Return true if you report it. If nobody does, the device adds a plain finding of its own.
  virtual bool invalid_access(const InvalidAccess& /*access*/) { return false; }
  virtual void undefined_use(const UndefinedUse& /*use*/) {}
  virtual void host_access(const HostAccess& /*access*/) {}

  virtual void barrier_arrive(const BarrierArrival& /*arrival*/) {}
  virtual void barrier_release(const BarrierRelease& /*release*/) {}
  virtual void warp_sync(const WarpSync& /*sync*/) {}
  virtual void fence(const Fence& /*fence*/) {}

  /// The call of `solve`, or the program, is over. Findings can go to Device::report() at any time.
  virtual void finish() {}
};

/// The index of a block's thread number `thread`.
constexpr Index3 thread_index(const Index3& block_size, unsigned thread) {
  return {thread % block_size[0], thread / block_size[0] % block_size[1],
          thread / block_size[0] / block_size[1]};
}

/// A finding with its line, kernel and block filled in, and the thread of the site's first lane.
Finding finding_at(const Launch& launch, const Site& site);

}  // namespace pmpp::simulator
