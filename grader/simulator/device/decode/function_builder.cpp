#include "grader/simulator/device/decode/function_builder.hpp"

#include <algorithm>

#include "grader/simulator/device/decode/passes.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/state.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t max_frame_bytes = 512 << 10;  // a GPU's limit too

Propagation propagation_of(std::string_view opcode, std::string_view mnemonic) {
  if (opcode == "selp") return Propagation::select;
  if (opcode == "and") return Propagation::conjunction;
  if (mnemonic.starts_with("mul.lo") || mnemonic.starts_with("mul.wide") ||
      mnemonic.starts_with("mad.lo") || mnemonic.starts_with("mad.wide"))
    return Propagation::product;
  if (mnemonic == "or.pred") return Propagation::disjunction;
  // These fill a register piece by piece, often starting from one that was never set.
  if (opcode == "bfi" || opcode == "prmt") return Propagation::all;
  return Propagation::any;
}

bool decode_any(Decoder& decoder) {
  if (decode_move(decoder) || decode_load_or_store(decoder) || decode_control(decoder) ||
      decode_atomic(decoder) || decode_barrier(decoder) || decode_collective(decoder) ||
      decode_memory_barrier(decoder) || decode_async_copy(decoder)) {
    return true;
  }
  decoder.instruction.propagation = propagation_of(decoder.opcode(), decoder.instruction.mnemonic);
  return decode_arithmetic(decoder);
}

}  // namespace

void decode(DeviceState& device, Routine& routine) {
  FunctionBuilder(device, routine).build();
}

FunctionBuilder::FunctionBuilder(DeviceState& device, Routine& routine)
    : device_(device), routine_(routine), function_(*routine.source), symbols_(function_) {
  if (function_.is_kernel) kernel_parameters_ = lay_out_parameters(function_);
}

void FunctionBuilder::build() {
  const Line* line = routine_.program->line_of(function_, function_.locations.empty() ? -1 : 0);
  std::vector<std::int32_t> statement_starts;
  if (symbols_.frame_bytes() > max_frame_bytes) {
    add_complaint("a function with more than 512 KiB of local memory");
    drafts_.back().instruction.line = line;
  } else {
    routine_.local_bytes = static_cast<std::uint32_t>(symbols_.frame_bytes());
    for (const ptx::Variable& parameter : function_.parameters) {
      routine_.parameters.push_back(symbols_.extent_of(parameter).value_or(Extent{}));
    }
    for (const ptx::Variable& result : function_.results) {
      routine_.results.push_back(symbols_.extent_of(result).value_or(Extent{}));
    }
    split_depot();
    int location = -1;
    bool is_library = !line->is_students;
    for (const ptx::Statement& statement : function_.statements) {
      if (statement.location != location) {
        location = statement.location;
        // Line 0 marks code that the compiler made up, which stays with the line before it.
        const Line* next = routine_.program->line_of(function_, location);
        if (next->where.line != 0) line = next;
        is_library = !routine_.program->is_students(function_.locations[location]);
      }
      statement_starts.push_back(static_cast<std::int32_t>(drafts_.size()));
      add_statement(statement, line);
      for (std::size_t i = statement_starts.back(); i < drafts_.size(); ++i) {
        drafts_[i].instruction.is_library = is_library;
        if (!drafts_[i].instruction.is_implied) drafts_[i].instruction.statement = &statement;
      }
    }
  }
  statement_starts.push_back(static_cast<std::int32_t>(drafts_.size()));
  add_statement({.mnemonic = "ret"}, line);
  finish(statement_starts);
}

void FunctionBuilder::add_complaint(const std::string& complaint) {
  drafts_.push_back({complain(routine_.complaints.size())});
  routine_.complaints.push_back(complaint);
}

void FunctionBuilder::set_guard(const ptx::Statement& statement, Instruction& instruction) {
  if (statement.guard.empty()) return;
  instruction.guard = source({.name = statement.guard}, Type::pred).offset;
  instruction.guarded = true;
  instruction.guard_negated = statement.guard_negated;
}

void FunctionBuilder::decode_statement(const ptx::Statement& statement) {
  Decoder decoder(*this, statement);
  if (!decode_any(decoder)) decoder.unsupported();
  if (!decoder.modifiers_.empty()) {
    decoder.unsupported("the modifier ." + std::string(decoder.modifiers_.front()));
  }
  if (std::max(decoder.sources_.size(), decoder.destinations_.size()) > UINT8_MAX ||
      (decoder.instruction.handler == nullptr && decoder.instruction.flow == Flow::none)) {
    decoder.unsupported();
  }
  drafts_.push_back(
      {decoder.instruction, std::move(decoder.sources_), std::move(decoder.destinations_)});
  drafts_.insert(drafts_.end(), afterwards_.begin(), afterwards_.end());
}

void FunctionBuilder::add_statement(const ptx::Statement& statement, const Line* line) {
  scope_ = statement.scope;
  afterwards_.clear();
  const std::size_t first = drafts_.size();
  Instruction common;
  try {
    set_guard(statement, common);
    const auto retargeted = retarget_to_variable(statement);
    decode_statement(retargeted ? *retargeted : statement);
  } catch (const Unsupported& unsupported) {
    drafts_.resize(first);
    const std::string what = "the instruction `" + printable(statement.mnemonic, 100) + "`";
    add_complaint(unsupported.reason.empty() ? what : what + " (" + unsupported.reason + ")");
  }
  for (std::size_t i = first; i < drafts_.size(); ++i) {
    Instruction& instruction = drafts_[i].instruction;
    instruction.guard = common.guard;
    instruction.guarded = common.guarded;
    instruction.guard_negated = common.guard_negated;
    instruction.line = line;
    instruction.mnemonic = statement.mnemonic;
  }
}

void FunctionBuilder::finish(const std::vector<std::int32_t>& statement_starts) {
  for (const Draft& draft : drafts_) {
    routine_.operands.insert(routine_.operands.end(), draft.sources.begin(), draft.sources.end());
    routine_.operands.insert(routine_.operands.end(), draft.destinations.begin(),
                             draft.destinations.end());
  }
  const Operand* operands = routine_.operands.data();
  routine_.code.reserve(drafts_.size());
  for (const Draft& draft : drafts_) {
    const auto here = static_cast<std::int32_t>(routine_.code.size());
    Instruction& instruction = routine_.code.emplace_back(draft.instruction);
    instruction.id = device_.instructions_decoded++;
    instruction.source_count = static_cast<std::uint8_t>(draft.sources.size());
    instruction.destination_count = static_cast<std::uint8_t>(draft.destinations.size());
    instruction.sources = operands;
    instruction.destinations = operands + instruction.source_count;
    operands = instruction.destinations + instruction.destination_count;
    if (instruction.flow == Flow::branch) {
      instruction.set_options(Branch{statement_starts[instruction.constant] - here});
    } else if (instruction.flow == Flow::indexed_branch) {
      instruction.set_options(Branch{});
      for (std::int32_t& target : routine_.jump_tables[instruction.constant]) {
        target = statement_starts[target] - here;
      }
    }
  }
  const std::vector<BasicBlock> blocks = find_basic_blocks(routine_);
  find_reconvergence(routine_, blocks);
  allocate_registers(routine_, blocks, symbols_.register_names());
}

}  // namespace pmpp::simulator
