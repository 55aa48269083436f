#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "grader/simulator/device/execute/access.hpp"

namespace pmpp::simulator {

/// One thread's registers, by slot. An empty one may hold anything.
using KnownValues = std::vector<std::optional<std::uint64_t>>;

inline std::size_t slot_at(std::uint32_t offset) {
  return offset / sizeof(Slot);
}

/// Runs one thread's instructions ahead, as far as their results are certain whatever the other
/// threads do. It changes no register and no memory of the launch.
///
/// A plain load is certain until the thread is seen to store there or to synchronise: another
/// thread's store could reach it only through a race.
class Foresight {
 public:
  Foresight(const Warp& warp, const Path& path, unsigned lane);
  Foresight(const Foresight&) = delete;
  Foresight& operator=(const Foresight&) = delete;

  [[nodiscard]] const KnownValues& present() const { return present_; }
  /// Whether the instruction's guard lets it run, if that is certain.
  static std::optional<bool> runs(const Instruction& instruction, const KnownValues& values);
  /// For an instruction that may run, and after which the thread goes on to the next.
  void apply(const Instruction& instruction, KnownValues& values);
  /// Grows when more memory turns out to change, which voids the loads foreseen so far.
  [[nodiscard]] std::size_t changes() const {
    return changing_objects_.size() + changing_spaces_.size();
  }

 private:
  [[nodiscard]] std::uint64_t read(const Operand& operand) const;
  /// Puts the sources where handlers look for them. False if one is not known.
  bool stage(const Operand* sources, unsigned count, const KnownValues& values);
  bool compute(const Instruction& instruction, KnownValues& values);
  /// Null unless the address is known and valid.
  const std::byte* find_bytes(const Instruction& instruction, const KnownValues& values,
                              const Object*& object);
  bool load(const Instruction& instruction, KnownValues& values);
  void store(const Instruction& instruction, const KnownValues& values);

  Frame frame_;
  Warp warp_;
  unsigned lane_;
  KnownValues present_;
  std::set<const Object*> changing_objects_;
  std::set<Space> changing_spaces_;  // `generic` stands for all that can be written
};

}  // namespace pmpp::simulator
