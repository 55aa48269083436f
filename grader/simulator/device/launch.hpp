#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "grader/findings/finding.hpp"
#include "grader/simulator/device/instruction.hpp"

namespace pmpp::simulator {

class Program;
namespace ptx {
struct Module;
}

struct KernelParameter {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Kernel {
  std::string symbol;
  std::string name;  // as the student wrote it, such as "reduce<256>"
  std::vector<KernelParameter> parameters;
  std::uint32_t parameter_bytes = 0;
  std::uint64_t static_shared_bytes = 0;  // its callees' included
  std::uint64_t local_bytes = 0;
  std::uint64_t max_threads = 0;  // from __launch_bounds__; 0 if not given
  Index3 required_threads{};      // zeros if not given
  const Line* line = nullptr;     // where it is defined; line->is_students tells whose it is
  Program* program = nullptr;
  Program* debug_program = nullptr;           // the -G build, if there is one
  const ptx::Module* debug_module = nullptr;  // its text, whose DWARF has the names
};

/// Where a launch or host operation stands among the others, as a vector clock: `clock[s]` counts
/// the operations of stream s that are known to be over before it starts, and `clock[stream]` is
/// its own number. An empty clock means that it follows everything earlier.
struct StreamOrder {
  std::uint32_t stream = 0;  // dense
  std::vector<std::uint64_t> clock;
};

/// A launch whose configuration the caller has found valid.
struct Launch {
  const Kernel* kernel = nullptr;
  Index3 grid{1, 1, 1};
  Index3 block{1, 1, 1};
  std::uint32_t dynamic_shared_bytes = 0;
  std::vector<std::byte> parameters;  // laid out as kernel->parameters says
  bool cooperative = false;
  std::uint32_t resident_blocks = 128;  // how many fit on the device at once
  std::uint32_t multiprocessors = 16;
  StreamOrder order;
};

/// How a launch ended. All but `finished` leave a finding, or `unsupported`, in the report.
enum class Outcome : std::uint8_t {
  finished,
  illegal_address,
  misaligned_address,
  assertion_failed,
  crashed,  // trap, stack overflow, a bad function pointer
  deadlock,
  instruction_limit,
  unsupported,
};

}  // namespace pmpp::simulator
