#pragma once

#include <cstdint>

#include "grader/simulator/device/decoder.hpp"
#include "grader/simulator/device/execute/warp.hpp"

// The checked way from a warp's addresses to bytes, which every memory instruction can take.
namespace pmpp::simulator {

struct AccessOptions {
  Space space = Space::generic;
  Order order = Order::weak;
  Scope scope = Scope::device;
  AtomicOperation operation = AtomicOperation::none;
  Type type = Type::b32;
  std::uint8_t element_bytes = 4;
  std::uint8_t elements = 1;
  bool is_noncoherent = false;

  [[nodiscard]] unsigned size() const { return element_bytes * elements; }
};

/// Takes the modifiers that memory instructions share: space, order, scope and hints for caches.
AccessOptions take_access_options(Decoder& decoder, Order usual_order);
/// Appends operand `index` as an address: 32 bits wide for shared memory, else 64.
void take_address(Decoder& decoder, std::size_t index, Space space);

/// An object as one warp sees it.
struct Region {
  Object* object = nullptr;
  std::uint64_t address = 0;
  std::byte* data = nullptr;
  OriginId* shadow = nullptr;     // null if all of it is defined
  std::uint32_t lane_stride = 0;  // each lane has its own local memory
};

/// The object that a generic address is in or near; its `object` is null if there is none.
Region locate(Warp& warp, std::uint64_t address);

/// Some lanes' valid places in one region.
struct Part {
  Region region;
  LaneMask lanes = 0;
  alignas(32) PerLane<std::uint32_t> offsets;

  [[nodiscard]] std::size_t index(unsigned lane) const {
    return std::size_t{lane} * region.lane_stride + offsets[lane];
  }
};

/// Copies a part's values, with their definedness, out of memory or into it.
void fetch(Warp& warp, const Instruction& instruction, const Part& part,
           const AccessOptions& options, Transfer& values);
void deposit(const Part& part, const AccessOptions& options, const Transfer& values);

/// One instruction's accesses, for the warp's active lanes.
class Request {
 public:
  Request(Warp& warp, const Instruction& instruction, AccessKind kind,
          const AccessOptions& options);

  /// Sets the addresses, which are in the options' space.
  void aim(const Operand& base, std::uint64_t offset);
  void aim(const PerLane<std::uint64_t>& addresses);

  /// Moves to the lanes of the next object. Lanes with invalid addresses are reported and dropped.
  bool next_part();
  /// The current part's event, still without values.
  [[nodiscard]] MemoryAccess event() const;
  /// Readies the current part for a store in which `undefined` has undefined values.
  void prepare_store(Undefined undefined);

  /// The whole request. Dropped lanes of a load get zeros.
  void load(Transfer& values);
  void store(const Transfer& values);

  Part part;
  alignas(32) PerLane<std::uint64_t> addresses;  // generic
  bool is_async = false;
  const Line* line = nullptr;  // if not the instruction's

 private:
  [[nodiscard]] Site site(LaneMask lanes) const;
  [[nodiscard]] bool is_allowed(const Object& object) const;
  [[nodiscard]] AccessProblem problem_with(const Region& region, std::uint64_t address) const;
  void drop_invalid_lanes(const Region& region, unsigned first);
  [[nodiscard]] bool changes_memory(const Transfer& values) const;

  Warp& warp_;
  const Instruction& instruction_;
  const AccessKind kind_;
  const AccessOptions options_;
  LaneMask remaining_;
  unsigned parts_ = 0;
};

}  // namespace pmpp::simulator
