#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "grader/simulator/device/device.hpp"
#include "grader/simulator/device/program.hpp"

namespace pmpp::simulator {

inline constexpr std::uint32_t max_parameter_bytes = 32768;

/// What a Device holds, open to its own parts.
struct DeviceState {
  struct Module {
    std::unique_ptr<Program> optimised;
    std::unique_ptr<Program> debug;
    std::map<std::string, Kernel, std::less<>> kernels;  // those that were asked for
  };

  Memory memory;
  SimulationSettings settings;
  SimulationReport report;
  std::deque<Module> modules;
  Device::Printer printer;

  std::vector<std::unique_ptr<Observer>> observers;
  std::vector<Observer*> instruction_observers;
  bool tracks_undefined = false;

  Object* parameters = nullptr;    // the running kernel's
  Object* grid_barrier = nullptr;  // the workspace of cooperative groups
  std::uint64_t heap_limit = std::uint64_t{8} << 20;
  std::uint64_t heap_bytes = 0;
  std::uint64_t clock = 0;
  std::uint64_t rehearsed_instructions = 0;
  std::uint32_t instructions_decoded = 0;

  void drop_observers();
  const Line* line(const std::string& file, int number, bool is_students);

  /// A function has one address in every build, since pointers to it outlive a launch.
  std::uint64_t function_address(std::string_view symbol);
  /// Empty if no function has that address.
  [[nodiscard]] std::string_view function_at(std::uint64_t address) const;

  std::deque<Origin> origins{2};  // by OriginId
  std::unordered_map<std::uint64_t, OriginId> origin_ids;

 private:
  std::map<std::pair<std::string, int>, Line> lines_;
  std::deque<std::string> function_symbols_;
  std::unordered_map<std::string_view, std::uint64_t> function_addresses_;
};

}  // namespace pmpp::simulator
