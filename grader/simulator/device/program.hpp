#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "grader/simulator/device/launch.hpp"
#include "grader/simulator/device/routine.hpp"
#include "grader/simulator/memory/object.hpp"

namespace pmpp::simulator {

struct DeviceState;

/// Cooperative groups of several warps find their scratch memory through this register.
inline constexpr std::string_view reserved_shared_register = "%reserved_smem_offset_1";

/// What a kernel and all that it can call need.
struct Footprint {
  std::vector<std::pair<Object*, std::uint64_t>> shared;  // with their packed offsets
  std::string_view dynamic_shared_symbol;                 // the first `extern` array that it names
  std::uint64_t shared_bytes = 0;
  std::uint64_t local_bytes = 0;
};

/// One build of one file, loaded: its functions, and the objects of its variables.
class Program {
 public:
  /// A -G build names the optimised one as its `twin`, and uses that one's global and constant
  /// variables. Throws ptx::ParseError.
  Program(DeviceState& device, std::string text, const Program* twin);

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] Routine* find_routine(std::string_view name);
  [[nodiscard]] const ptx::Variable* find_variable(std::string_view name) const;
  /// Null for a local, a parameter, or an `extern` that nothing defines.
  [[nodiscard]] Object* object_of(const ptx::Variable& variable) const;
  [[nodiscard]] Object& dynamic_shared() const { return *dynamic_shared_; }
  /// The driver's scratch memory in each block; null if the module never asks for it.
  [[nodiscard]] Object* reserved_shared() const { return reserved_shared_; }
  /// Shared addresses with the same bits from this one up belong to the same object.
  [[nodiscard]] unsigned shared_shift() const { return shared_shift_; }

  /// The innermost student's line in the location's chain of inlining, or else the innermost.
  const Line* line_of(const ptx::Function& function, int location);
  bool is_students(const ptx::Location& location) { return files_[location.file].is_students; }
  const Footprint& footprint(const ptx::Function& kernel);
  void initialise_variables();

 private:
  struct File {
    std::string path;
    bool is_students = false;
  };

  void place_shared_variables();
  void place_variable(const ptx::Variable& variable, const Program* twin);
  std::uint64_t address_of(std::string_view symbol);
  std::vector<const ptx::Function*> reachable_from(const ptx::Function& kernel,
                                                   std::vector<const ptx::Variable*>& used);

  DeviceState& device_;
  ptx::Module module_;
  std::unordered_map<unsigned, File> files_;
  std::unordered_map<std::string_view, Routine> routines_;
  std::unordered_map<std::string_view, const ptx::Variable*> variables_;
  std::unordered_map<const ptx::Variable*, Object*> objects_;
  std::vector<const ptx::Variable*> own_variables_;
  std::unordered_map<const ptx::Function*, Footprint> footprints_;
  Object* dynamic_shared_ = nullptr;
  Object* reserved_shared_ = nullptr;
  unsigned shared_shift_ = 24;
  bool is_initialised_ = false;
};

constexpr std::uint64_t align_up(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/// Where a kernel finds each of its parameters.
std::vector<KernelParameter> lay_out_parameters(const ptx::Function& kernel);

}  // namespace pmpp::simulator
