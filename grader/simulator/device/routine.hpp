#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/simulator/device/instruction.hpp"
#include "grader/simulator/ptx/syntax.hpp"

namespace pmpp::simulator {

class Program;
struct Routine;

/// Registers and literals take one of these, or two if they have 64 bits.
struct alignas(64) Slot {
  std::array<std::byte, warp_size * 4> bytes;
};

/// Part of one thread's share of a frame.
struct Extent {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct CallSite {
  Routine* callee = nullptr;  // null if it is called through a pointer
  std::vector<Extent> arguments;
  std::vector<Extent> results;
};

/// The options of a branch, as distances from it.
struct Branch {
  static constexpr std::int32_t never = INT32_MIN;
  std::int32_t target = 0;
  std::int32_t reconvergence = never;
};

/// A function, decoded when it is first called.
struct Routine {
  const ptx::Function* source = nullptr;
  Program* program = nullptr;

  std::vector<Instruction> code;  // empty until it is decoded
  std::vector<Operand> operands;
  std::vector<Slot> literals;
  std::uint32_t register_slots = 0;
  std::vector<std::string_view> register_names;  // by slot, if one register has it to itself
  std::uint32_t local_bytes = 0;  // per thread: parameters, results and local variables
  std::vector<Extent> parameters;
  std::vector<Extent> results;
  std::vector<Object*> locals;  // by LocalAddress::variable

  // Instruction::constant indexes these.
  std::vector<CallSite> calls;
  std::vector<std::vector<std::int32_t>> jump_tables;  // distances from the branch
  std::vector<std::string> complaints;                 // why an instruction is unsupported
};

}  // namespace pmpp::simulator
