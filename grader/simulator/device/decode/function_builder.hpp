#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/simulator/device/decode/symbols.hpp"
#include "grader/simulator/device/decoder.hpp"
#include "grader/simulator/device/launch.hpp"
#include "grader/simulator/device/routine.hpp"

namespace pmpp::simulator {

struct DeviceState;

/// Thrown while decoding a statement that the simulator cannot run.
struct Unsupported {
  std::string reason;
};

/// Fills in a Routine from its source. Whatever it cannot decode becomes an instruction that stops
/// the launch as unsupported.
void decode(DeviceState& device, Routine& routine);

/// Gives Decoders their operands. Until the end, a register's offset is its Symbols number and a
/// branch's target is a statement's index.
class FunctionBuilder {
 public:
  FunctionBuilder(DeviceState& device, Routine& routine);
  void build();

  [[nodiscard]] Routine& routine() const { return routine_; }

  Operand source(const ptx::Operand& operand, Type type);
  Operand destination(const ptx::Operand& operand, Type type);
  Operand literal(std::uint64_t bits, Type type);
  Operand carry();

  // Names are looked up in the scope of the statement that is being decoded.
  std::optional<Type> register_type(std::string_view name);
  [[nodiscard]] const ptx::Label& label(std::string_view name, unsigned scope) const;
  [[nodiscard]] const ptx::Label& label(std::string_view name) const { return label(name, scope_); }
  [[nodiscard]] bool is_shared_variable(std::string_view name) const;
  /// A local variable, or a parameter other than a kernel's.
  [[nodiscard]] std::optional<Extent> frame_variable(std::string_view name) const;
  [[nodiscard]] std::optional<Extent> kernel_parameter(std::string_view name) const;

 private:
  struct Draft {
    Instruction instruction;
    std::vector<Operand> sources;
    std::vector<Operand> destinations;
  };
  struct DepotVariable {
    Extent extent;           // within the depot
    std::uint64_t distance;  // added to an address in the depot, names this variable instead
  };

  [[nodiscard]] const ptx::Variable* find_variable(std::string_view name) const;
  void split_depot();
  [[nodiscard]] std::optional<ptx::Statement> retarget_to_variable(
      const ptx::Statement& statement) const;
  std::uint64_t local_object(const ptx::Variable& variable);
  void add_statement(const ptx::Statement& statement, const Line* line);
  void decode_statement(const ptx::Statement& statement);
  void set_guard(const ptx::Statement& statement, Instruction& instruction);
  void add_complaint(const std::string& complaint);
  Operand temporary(Type type);
  Operand computed(Instruction instruction, std::vector<Operand> sources, Type type);
  Operand symbol_address(const ptx::Operand& operand, Type type);
  void finish(const std::vector<std::int32_t>& statement_starts);

  DeviceState& device_;
  Routine& routine_;
  const ptx::Function& function_;
  Symbols symbols_;
  std::vector<KernelParameter> kernel_parameters_;
  unsigned scope_ = 0;
  std::vector<Draft> drafts_;
  std::vector<Draft> afterwards_;  // implied instructions that follow the current one
  std::map<std::pair<std::uint64_t, unsigned>, std::uint32_t> literals_;
  std::map<const ptx::Variable*, std::uint64_t> local_objects_;
  std::vector<DepotVariable> depot_variables_;
  std::optional<Operand> carry_;
};

}  // namespace pmpp::simulator
