// ld, st, fences and hints.
#include "grader/simulator/device/decode/function_builder.hpp"
#include "grader/simulator/device/execute/access.hpp"
#include "grader/simulator/device/execute/families.hpp"
#include "grader/simulator/device/execute/grid.hpp"
#include "grader/simulator/device/execute/undefined.hpp"
#include "grader/simulator/device/execute/word_access.hpp"

namespace pmpp::simulator {
namespace {

template <class T>
void to_registers(const Instruction& instruction, Warp& warp, const Transfer& transfer) {
  const auto* elements = reinterpret_cast<const T*>(transfer.bytes.data());
  const unsigned count = instruction.destination_count;
  for (unsigned i = 0; i < count; ++i) {
    PerLane<Stored<T>> values;
    // NOLINTBEGIN(bugprone-signed-char-misuse): these bytes are numbers
    if (count == 1) {
      for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = elements[lane];
    } else {
      for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = elements[lane * count + i];
    }
    // NOLINTEND(bugprone-signed-char-misuse)
    warp.write<T>(instruction.destinations[i], values);
    if (warp.tracks_undefined)
      set_undefined(warp, instruction.destinations[i], transfer.undefined[i]);
  }
}

void to_registers(const Instruction& instruction, Warp& warp, const AccessOptions& options,
                  const Transfer& transfer) {
  if (options.element_bytes == 4) return to_registers<std::uint32_t>(instruction, warp, transfer);
  if (options.element_bytes == 8) return to_registers<std::uint64_t>(instruction, warp, transfer);
  if (options.type == Type::s8) return to_registers<std::int8_t>(instruction, warp, transfer);
  if (options.type == Type::s16) return to_registers<std::int16_t>(instruction, warp, transfer);
  if (options.element_bytes == 1) return to_registers<std::uint8_t>(instruction, warp, transfer);
  to_registers<std::uint16_t>(instruction, warp, transfer);
}

template <class T>
void from_registers(const Instruction& instruction, Warp& warp, unsigned count,
                    Transfer& transfer) {
  auto* elements = reinterpret_cast<T*>(transfer.bytes.data());
  for (unsigned i = 0; i < count; ++i) {
    const Operand& source = instruction.sources[instruction.source_count - count + i];
    const Stored<T>* values = warp.read<T>(source);
    if (count == 1 && sizeof(T) >= 4) {
      std::memcpy(elements, values, sizeof(T) * warp_size);
    } else {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        elements[lane * count + i] = static_cast<T>(values[lane]);
      }
    }
    if (warp.tracks_undefined) transfer.undefined[i] = undefined_in(warp, instruction, source);
  }
}

void from_registers(const Instruction& instruction, Warp& warp, const AccessOptions& options,
                    Transfer& transfer) {
  const unsigned count = options.elements;
  switch (options.element_bytes) {
    case 1:
      return from_registers<std::uint8_t>(instruction, warp, count, transfer);
    case 2:
      return from_registers<std::uint16_t>(instruction, warp, count, transfer);
    case 4:
      return from_registers<std::uint32_t>(instruction, warp, count, transfer);
    default:
      return from_registers<std::uint64_t>(instruction, warp, count, transfer);
  }
}

/// The place in the frame that Instruction::constant gives, which decoding has checked.
Part frame_part(const Instruction& instruction, const Warp& warp) {
  Frame& frame = *warp.frame;
  return {{.data = &frame.local[instruction.constant],
           .shadow = warp.tracks_undefined ? &frame.local_shadow[instruction.constant] : nullptr,
           .lane_stride = frame.routine->local_bytes},
          warp.active,
          {}};
}

void load_call_parameter(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  Transfer values;
  fetch(warp, instruction, frame_part(instruction, warp), options, values);
  to_registers(instruction, warp, options, values);
}

void store_call_parameter(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  Transfer values;
  from_registers(instruction, warp, options, values);
  deposit(frame_part(instruction, warp), options, values);
}

/// For whole registers, which need no conversion.
template <class T>
void load_kernel_parameter(const Instruction& instruction, Lanes& lanes) {
  const std::byte* parameter = warp_of(lanes).grid->device.parameters->data + instruction.constant;
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    T value;
    std::memcpy(&value, parameter + i * sizeof(T), sizeof(T));
    PerLane<T> values;
    values.fill(value);
    lanes.write<T>(instruction.destinations[i], values);
  }
}

void run_fence(const Instruction& instruction, Lanes& lanes) {
  const Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  warp.grid->raise(&Observer::fence, Fence{warp.site(instruction), options.order, options.scope});
}

void do_nothing(const Instruction& /*instruction*/, Lanes& /*lanes*/) {}

/// Sets a handler if the address names a parameter, and lies within it.
bool decode_parameter(Decoder& decoder, const ptx::Operand& address, const AccessOptions& options,
                      bool is_load) {
  Instruction& instruction = decoder.instruction;
  const auto holds = [&](const std::optional<Extent>& extent) {
    if (!extent || address.value > extent->size || address.value + options.size() > extent->size) {
      return false;
    }
    instruction.constant = extent->offset + address.value;
    return true;
  };
  if (holds(decoder.function().frame_variable(address.name))) {
    instruction.handler = is_load ? load_call_parameter : store_call_parameter;
  } else if (is_load && options.element_bytes >= 4 &&
             holds(decoder.function().kernel_parameter(address.name)) &&
             instruction.constant + options.size() <= max_parameter_bytes) {
    instruction.handler = options.element_bytes == 4
                              ? fastest<load_kernel_parameter<std::uint32_t>>()
                              : fastest<load_kernel_parameter<std::uint64_t>>();
    instruction.propagation = Propagation::any;
  }
  return instruction.handler != nullptr;
}

void decode_access(Decoder& decoder, bool is_load) {
  AccessOptions options = take_access_options(decoder, Order::weak);
  options.is_noncoherent = decoder.take("nc");
  if (decoder.take("cv")) options.order = Order::volatile_;
  decoder.take_one_of({"ca", "cg", "cs", "lu", "wb", "wt"});
  options.elements = decoder.take("v2") ? 2 : decoder.take("v4") ? 4 : 1;
  options.type = decoder.take_type();
  options.element_bytes = static_cast<std::uint8_t>(size_of(options.type));
  if (options.size() == 0 || options.size() > Transfer::max_bytes) decoder.unsupported("its size");

  Instruction& instruction = decoder.instruction;
  instruction.set_options(options);
  instruction.propagation = Propagation::own;
  const std::size_t address = is_load ? 1 : 0;
  if (options.space != Space::parameter ||
      !decode_parameter(decoder, decoder.address(address), options, is_load)) {
    take_address(decoder, address, options.space);
    instruction.handler = is_load ? run_load : run_store;
    if (options.size() == 4 && options.elements == 1 && options.space != Space::local &&
        (options.order == Order::weak || !is_load)) {
      instruction.handler = word_access(is_load ? AccessKind::load : AccessKind::store,
                                        options.space == Space::shared);
    }
  }
  expect_elements(decoder, 1 - address, options.elements);
  is_load ? decoder.destination(0, options.type) : decoder.source(1, options.type);
}

void decode_fence(Decoder& decoder) {
  const bool is_membar = decoder.opcode() == "membar";
  const bool is_sequential = decoder.take("sc") || is_membar;
  decoder.take("gl");
  decoder.instruction.set_options(
      take_access_options(decoder, is_sequential ? Order::seq_cst : Order::acq_rel));
  decoder.instruction.handler = run_fence;
}

}  // namespace

void run_load(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  Request request(warp, instruction, AccessKind::load, options);
  request.aim(instruction.sources[0], instruction.constant);
  Transfer values;
  request.load(values);
  to_registers(instruction, warp, options, values);
}

void run_store(const Instruction& instruction, Lanes& lanes) {
  Warp& warp = warp_of(lanes);
  const auto options = instruction.options_as<AccessOptions>();
  Request request(warp, instruction, AccessKind::store, options);
  request.aim(instruction.sources[0], instruction.constant);
  Transfer values;
  from_registers(instruction, warp, options, values);
  request.store(values);
}

AccessOptions take_access_options(Decoder& decoder, Order usual_order) {
  AccessOptions options{.space = decoder.take_space(), .order = usual_order};
  if (const auto order =
          decoder.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})) {
    options.order = static_cast<Order>(*order);
  }
  if (const auto scope = decoder.take_one_of({"cta", "gpu", "sys"})) {
    options.scope = static_cast<Scope>(*scope);
  }
  while (decoder.take_one_of({"mmio", "L1::evict_normal", "L1::evict_unchanged", "L1::evict_first",
                              "L1::evict_last", "L1::no_allocate", "L2::evict_normal",
                              "L2::evict_first", "L2::evict_last", "L2::cache_hint", "L2::64B",
                              "L2::128B", "L2::256B"})) {
  }
  return options;
}

void take_address(Decoder& decoder, std::size_t index, Space space) {
  decoder.address_source(index, space, space == Space::shared ? Type::u32 : Type::u64);
}

bool decode_load_or_store(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "ld" || opcode == "ldu" || opcode == "st") {
    decode_access(decoder, opcode != "st");
  } else if (opcode == "fence" || opcode == "membar") {
    decode_fence(decoder);
  } else if (opcode == "prefetch" || opcode == "prefetchu") {
    take_access_options(decoder, Order::weak);
    decoder.take_one_of({"L1", "L2"});
    decoder.instruction.handler = do_nothing;
  } else {
    return false;
  }
  return true;
}

}  // namespace pmpp::simulator
