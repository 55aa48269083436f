// mbarrier, on which cuda::barrier and block-wide pipelines are built. Each operation is an atomic
// update of the barrier's word, so observers see the order that it creates.
#include "grader/simulator/device/execute/atomics.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/undefined.hpp"

namespace pmpp::simulator {
namespace {

/// The word's layout is the simulator's own: PTX leaves it opaque.
struct State {
  std::uint16_t phase;
  std::uint16_t unused;
  std::uint16_t expected;
  std::uint16_t pending;
};

enum class Step : std::uint8_t { init, arrive, arrive_and_drop, test, copies_only };

State after(Step step, State state, std::uint16_t count) {
  if (step == Step::init) return {0, 0, count, count};
  if (step != Step::arrive && step != Step::arrive_and_drop) return state;
  if (step == Step::arrive_and_drop) state.expected -= count;
  state.pending -= count;
  if (state.pending != 0) return state;
  return {static_cast<std::uint16_t>(state.phase + 1), 0, state.expected, state.expected};
}

template <Step step>
void run_step(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const std::uint32_t* operand = lanes.read<std::uint32_t>(instruction.sources[1]);
  Undefined undefined;
  const PerLane<std::uint64_t> found = update_atomically(
      warp, instruction, instruction.options_as<AccessOptions>(), undefined,
      [&](unsigned lane, std::uint64_t word, Space /*space*/) {
        const auto count = static_cast<std::uint16_t>(operand[lane]);
        return std::bit_cast<std::uint64_t>(after(step, std::bit_cast<State>(word), count));
      });
  if (instruction.destination_count == 0) return;
  if (step == Step::test) {
    // The operand is an arrival's word, whose low bits are its phase, or just that parity.
    LaneMask complete = 0;
    for (const unsigned lane : EachLane{lanes.active}) {
      complete |= ((std::bit_cast<State>(found[lane]).phase ^ operand[lane]) & 1) << lane;
    }
    lanes.write_predicate(instruction.destinations[0], complete);
  } else {
    lanes.write<std::uint64_t>(instruction.destinations[0], found);
  }
  if (warp.tracks_undefined) set_undefined(warp, instruction.destinations[0], undefined);
}

/// cp.async.mbarrier.arrive: the copies arrive now, and the barrier passes that on.
template <Step step>
void arrive_with_copies(const Instruction& instruction, Lanes& lanes) {
  finish_copies(warp_of(lanes));
  run_step<step>(instruction, lanes);
}

void invalidate(const Instruction& /*instruction*/, Lanes& /*lanes*/) {}

}  // namespace

bool decode_memory_barrier(Decoder& decoder) {
  const bool is_copy = decoder.opcode() == "cp" && decoder.take("mbarrier");
  if (!is_copy && decoder.opcode() != "mbarrier") return false;
  Instruction& instruction = decoder.instruction;
  AccessOptions options = take_access_options(decoder, Order::release);
  options.scope = Scope::block;
  options.operation = AtomicOperation::add;
  options.type = decoder.take_type();
  options.element_bytes = sizeof(State);
  std::size_t address = 0;
  if (is_copy && decoder.take("async") && decoder.take("arrive")) {
    instruction.handler = decoder.take("noinc") ? arrive_with_copies<Step::arrive>
                                                : arrive_with_copies<Step::copies_only>;
  } else if (decoder.take("init")) {
    options.order = Order::relaxed;
    options.operation = AtomicOperation::exch;
    instruction.handler = run_step<Step::init>;
  } else if (decoder.take("inval")) {
    instruction.handler = invalidate;
  } else if (const auto drops = decoder.take_one_of({"arrive", "arrive_drop"})) {
    decoder.take("noComplete");
    decoder.destination(address++, Type::b64);
    instruction.handler = *drops != 0 ? run_step<Step::arrive_and_drop> : run_step<Step::arrive>;
  } else if (decoder.take("test_wait")) {
    options.order = Order::acquire;
    decoder.take("parity");
    decoder.destination(address++, Type::pred);
    instruction.handler = run_step<Step::test>;
  }
  take_address(decoder, address, options.space);
  if (decoder.operand_count() > address + 1) {
    scalar_source(decoder, address + 1, Type::u32);
  } else {
    decoder.literal_source(1, Type::u32);
  }
  instruction.propagation = Propagation::own;
  instruction.set_options(options);
  return true;
}

}  // namespace pmpp::simulator
