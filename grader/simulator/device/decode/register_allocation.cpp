#include "grader/simulator/device/decode/passes.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint32_t unassigned = UINT32_MAX;

struct Life {
  std::uint32_t block = unassigned;
  std::uint32_t last = 0;  // the last instruction that names it
  std::uint32_t slot = unassigned;
  std::uint8_t lane_bytes = 0;
  bool is_temporary = false;  // one block writes it before it reads it, and no other names it
};

/// Calls `visit(offset, lane_bytes, is_set)` for the guard, then the sources, then the
/// destinations.
template <class Visit>
void visit_registers(Routine& routine, Instruction& instruction, const Visit& visit) {
  if (instruction.guarded) visit(instruction.guard, 0, false);
  Operand* operands = routine.operands.data() + (instruction.sources - routine.operands.data());
  for (unsigned i = 0; i < instruction.source_count + instruction.destination_count; ++i) {
    if (operands[i].bank != Operand::registers) continue;
    visit(operands[i].offset, operands[i].lane_bytes,
          i >= instruction.source_count && !instruction.guarded);
  }
}

std::vector<Life> find_lives(Routine& routine, const std::vector<BasicBlock>& blocks,
                             std::size_t register_count) {
  std::vector<Life> lives(register_count);
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (std::uint32_t i = blocks[block].first; i <= blocks[block].last; ++i) {
      visit_registers(routine, routine.code[i],
                      [&](std::uint32_t number, std::uint8_t lane_bytes, bool is_set) {
                        Life& life = lives[number];
                        if (life.block == unassigned)
                          life = {block, i, unassigned, lane_bytes, is_set};
                        life.is_temporary &= life.block == block;
                        life.last = i;
                      });
    }
  }
  return lives;
}

}  // namespace

void allocate_registers(Routine& routine, const std::vector<BasicBlock>& blocks,
                        const std::vector<std::string_view>& names) {
  std::vector<Life> lives = find_lives(routine, blocks, names.size());
  // Lanes in different blocks use one slot at once, so only registers of one width may share it.
  std::array<std::vector<std::uint32_t>, 3> free_slots;
  std::vector<Life*> ending;
  for (std::uint32_t i = 0; i < routine.code.size(); ++i) {
    visit_registers(routine, routine.code[i], [&](std::uint32_t& offset, std::uint8_t, bool) {
      Life& life = lives[offset];
      std::vector<std::uint32_t>& available = free_slots[life.lane_bytes / 4];
      if (life.slot == unassigned && life.is_temporary && !available.empty()) {
        life.slot = available.back();
        available.pop_back();
      } else if (life.slot == unassigned) {
        life.slot = routine.register_slots;
        routine.register_slots += life.lane_bytes == 8 ? 2 : 1;
        routine.register_names.resize(routine.register_slots,
                                      life.is_temporary ? "" : names[offset]);
      }
      if (life.is_temporary && life.last == i) {
        life.is_temporary = false;
        ending.push_back(&life);
      }
      offset = life.slot * sizeof(Slot);
    });
    for (const Life* life : ending) free_slots[life->lane_bytes / 4].push_back(life->slot);
    ending.clear();
  }
}

}  // namespace pmpp::simulator
