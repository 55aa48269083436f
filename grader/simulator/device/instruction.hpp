#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "grader/findings/finding.hpp"
#include "grader/simulator/device/lanes.hpp"
#include "grader/simulator/ptx/type.hpp"

namespace pmpp::simulator {

namespace ptx {
struct Statement;
}
struct Instruction;
struct Object;
class Lanes;

/// Executes one instruction for a warp. It is never called with no lane active.
using Handler = void (*)(const Instruction&, Lanes&);

/// A source line. A device keeps one of each, so pointers can be compared and ids are dense.
struct Line {
  SourceLine where;
  std::uint32_t id = 0;
  bool is_students = false;
};

/// Where an operand's 32 values lie. Literals are spread over 32 lanes too.
struct Operand {
  enum Bank : std::uint8_t { registers, literals };
  std::uint32_t offset = 0;
  Bank bank = registers;
  std::uint8_t lane_bytes = 4;  // 4 or 8; 0 for a predicate, which is one LaneMask
  bool negated = false;
};

/// What the executor must do itself. Everything with a handler is `none`.
enum class Flow : std::uint8_t {
  none,
  branch,
  indexed_branch,
  call,
  leave,
  exit,
  barrier,
  collective
};

/// How undefined values pass from an instruction's sources to its destinations.
enum class Propagation : std::uint8_t {
  any,          // any undefined source spoils the lane
  all,          // packing: only if every register source is undefined
  select,       // selp
  conjunction,  // and: a defined zero decides
  product,      // integer mul and mad: a defined zero decides the product
  disjunction,  // or.pred: a defined true decides
  own,          // the handler sees to it
};

enum class Precision : std::uint8_t { none, half, single, double_, tensor };

struct Instruction {
  Handler handler = nullptr;
  const Operand* sources = nullptr;
  const Operand* destinations = nullptr;
  std::uint32_t guard = 0;  // the predicate's offset among the registers
  Flow flow = Flow::none;
  bool guarded = false;
  bool guard_negated = false;
  Propagation propagation = Propagation::any;
  std::uint64_t options = 0;   // the handler's own: see set_options
  std::uint64_t constant = 0;  // the handler's own: an address offset, a lookup table
  mutable Object* recent_object = nullptr;

  std::uint8_t source_count = 0;
  std::uint8_t destination_count = 0;
  Precision precision = Precision::none;      // of `flops`
  bool is_implied = false;                    // added by the decoder; not in the PTX
  bool is_library = false;                    // its innermost source line is not the student's
  std::uint16_t flops = 0;                    // per active lane: 1 for add, 2 for fma
  std::uint32_t id = 0;                       // dense over the device
  const Line* line = nullptr;                 // never null; the student's, if inlined into theirs
  std::string_view mnemonic;                  // "ld.global.f32"
  const ptx::Statement* statement = nullptr;  // null if it is not in the PTX

  /// Keeps a small struct of modifiers, for the handler to read with options_as.
  template <class T>
  void set_options(const T& value) {
    static_assert(sizeof(T) <= sizeof(options) && std::is_trivially_copyable_v<T>);
    std::memcpy(&options, &value, sizeof(T));
  }
  template <class T>
  [[nodiscard]] T options_as() const {
    T value;
    std::memcpy(static_cast<void*>(&value), &options, sizeof(T));
    return value;
  }
};

/// How a T lies in a register: 8- and 16-bit integers fill a 32-bit lane. Readers ignore the upper
/// bits; writers extend by T's sign. Half and bfloat16 values are std::uint16_t.
template <class T>
using Stored =
    std::conditional_t<(sizeof(T) >= 4), T,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>>;

/// Copies the lanes in `mask`, each of `lane_bytes` (4 or 8) bytes.
extern void (*const merge_lanes)(void* destination, const void* source, LaneMask mask,
                                 unsigned lane_bytes);

/// A handler's view of its warp. Compute all 32 lanes into a local array, then `write` it: inactive
/// lanes hold arbitrary values, so they must not trap (division), and slow code should skip them.
///
///     const float* a = lanes.read<float>(instruction.sources[0]);
///     PerLane<float> result;
///     for (unsigned lane = 0; lane < warp_size; ++lane) result[lane] = -a[lane];
///     lanes.write<float>(instruction.destinations[0], result);
///
/// A destination may be the same register as a source: read everything before the first write.
class Lanes {
 public:
  LaneMask active = 0;
  std::array<std::byte*, 2> banks{};

  [[nodiscard]] std::byte* bytes(const Operand& operand) const {
    return banks[operand.bank] + operand.offset;
  }
  template <class T>
  [[nodiscard]] const Stored<T>* read(const Operand& operand) const {
    return reinterpret_cast<const Stored<T>*>(bytes(operand));
  }
  [[nodiscard]] LaneMask read_predicate(const Operand& operand) const {
    const LaneMask value = *read<LaneMask>(operand);
    return operand.negated ? ~value : value;
  }

  template <class T>
  void write(const Operand& operand, const PerLane<Stored<T>>& values) const {
    auto* destination = reinterpret_cast<Stored<T>*>(banks[Operand::registers] + operand.offset);
    if (active == all_lanes) {
      for (unsigned lane = 0; lane < warp_size; ++lane) destination[lane] = values[lane];
    } else {
      merge_lanes(destination, values.data(), active, sizeof(Stored<T>));
    }
  }
  void write_predicate(const Operand& operand, LaneMask value) const {
    auto& destination = *reinterpret_cast<LaneMask*>(banks[Operand::registers] + operand.offset);
    destination = (destination & ~active) | (value & active);
  }
};

// For wmma and tex, whose handlers reach memory. Each call is one checked and observed request by
// the active lanes for `size` bytes each (a power of two, at most 16). `values` holds lane n's
// bytes at n * size. A lane with a bad address reads zeros and writes nothing.
void load_lanes(const Instruction& instruction, Lanes& lanes, Space space,
                const PerLane<std::uint64_t>& addresses, unsigned size, void* values);
void store_lanes(const Instruction& instruction, Lanes& lanes, Space space,
                 const PerLane<std::uint64_t>& addresses, unsigned size, const void* values);

/// Global memory, unobserved: empty unless all of it lies in one live object.
std::span<const std::byte> peek_memory(Lanes& lanes, std::uint64_t address, std::size_t size);

/// Ends the launch because of something that the simulator cannot do, or that crashes a GPU.
[[noreturn]] void stop_unsupported(const Instruction& instruction, Lanes& lanes,
                                   std::string_view what);
[[noreturn]] void stop_crashed(const Instruction& instruction, Lanes& lanes, std::string_view why);

}  // namespace pmpp::simulator
