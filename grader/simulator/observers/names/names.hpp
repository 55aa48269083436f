#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grader/simulator/device/observer.hpp"
#include "grader/simulator/memory/memory.hpp"

namespace pmpp::simulator {

class DebugInfo;

/// An object as the student's code sees it: an array of elements, or one value.
struct ObjectView {
  std::string name;                   // empty if nothing names it
  std::int64_t start = 0;             // the offset of element 0: a pointer may lead into an object
  std::uint64_t element_bytes = 0;    // 0 if unknown
  std::vector<std::uint64_t> counts;  // the dimensions; none for a single value
  bool is_record = false;             // whether the elements are structs
  const DebugInfo* info = nullptr;    // the members come from here
  std::uint64_t element_type = 0;

  /// What an access of `size` bytes reaches, in bounds or not: "tile[16][3]", "points[7].x",
  /// "count". Where the type is unknown, "tile (byte 1036)"; where the name is, nothing.
  [[nodiscard]] std::string element(std::int64_t offset, std::uint32_t size) const;
};

/// Gives memory the names that the student wrote. It reads DWARF only when first asked for one,
/// so ask once there is something to report.
class Names {
 public:
  Names();
  ~Names();

  /// Call it at each launch's start: a cudaMalloc'd block is known by the parameter that holds it.
  void enter(const Launch& launch, const Memory& memory);

  /// `kernel` is the one that made the access, or null for the latest that was given the object.
  ObjectView view(const Object& object, std::int64_t offset, const Kernel* kernel);
  /// The pointer parameter from which an address that is in no object most likely came.
  /// `start` is then its value.
  ObjectView view_of_stray(std::uint64_t address, const Launch& launch);
  /// Whether any launch so far had a pointer to the object among its parameters.
  [[nodiscard]] bool was_passed(const Object& object) const { return uses_.contains(object.id); }

  /// For Observer::local_variables.
  std::vector<LocalVariable> local_variables(const ptx::Module& module,
                                             const ptx::Function& function);
  /// The variable whose value a register of -G code holds; empty if unknown.
  std::string register_variable(const Kernel& kernel, const ptx::Function& function,
                                std::string_view name);

 private:
  /// A pointer among a kernel's parameters.
  struct Use {
    const Kernel* kernel;
    std::uint32_t position;  // in the parameter bytes
    std::int64_t start;      // in the object
  };

  const DebugInfo* info(const ptx::Module* module);
  ObjectView view_of_pointer(const Kernel& kernel, std::uint32_t position);
  ObjectView view_of_allocation(const Object& object, std::int64_t offset, const Kernel* kernel);
  ObjectView view_of_variable(const Object& object, const Kernel* kernel);

  std::map<const ptx::Module*, std::unique_ptr<DebugInfo>> infos_;
  std::map<std::uint32_t, std::vector<Use>> uses_;  // by object; each kernel's latest launch
  const Kernel* latest_ = nullptr;
};

/// "`tile`", or a description such as "a block of device memory".
std::string subject(const ObjectView& view, const Object& object);

}  // namespace pmpp::simulator
