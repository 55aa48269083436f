#pragma once

#include <cstdint>
#include <utility>

#include "grader/simulator/device/instruction.hpp"

// The fast way to run an instruction: a loop over all 32 lanes, made for one function and its
// types, that the compiler vectorises. See scalar.hpp for the rare instructions.
namespace pmpp::simulator {

/// Sets each active lane of the destination to `compute(lane)`, which reads only that lane.
template <class T, class Compute>
void compute_lanes(const Instruction& instruction, Lanes& lanes, Compute compute) {
  const LaneMask active = lanes.active;
  auto* destination = reinterpret_cast<Stored<T>*>(lanes.bytes(instruction.destinations[0]));
  PerLane<Stored<T>> spare;
  Stored<T>* results = active == all_lanes ? destination : spare.data();
  // Registers are the same or apart, so no lane's result is another's source.
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 4
#endif
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    results[lane] = compute(lane);  // NOLINT(bugprone-signed-char-misuse): these bytes are numbers
  }
  if (active != all_lanes) merge_lanes(destination, results, active, sizeof(Stored<T>));
}

template <auto function, class Result, class... Arguments, std::size_t... index>
void apply_to_lanes(const Instruction& instruction, Lanes& lanes, Result (*)(Arguments...),
                    std::index_sequence<index...>) {
  const std::array<const void*, sizeof...(index)> sources{
      lanes.bytes(instruction.sources[index])...};
  compute_lanes<Result>(instruction, lanes, [sources](unsigned lane) {
    return function(
        static_cast<Arguments>(static_cast<const Stored<Arguments>*>(sources[index])[lane])...);
  });
}

template <class Result, class... Arguments>
constexpr auto argument_indices(Result (*)(Arguments...)) {
  return std::index_sequence_for<Arguments...>{};
}

/// The handler that applies `function` to each lane's sources. It must not trap on any value.
template <auto function>
[[gnu::flatten]] void lanewise(const Instruction& instruction, Lanes& lanes) {
  apply_to_lanes<function>(instruction, lanes, function, argument_indices(function));
}

/// The same, with AVX2 where the processor has it.
template <auto function>
Handler vectorised() {
  return fastest<lanewise<function>>();
}

/// Calls `choose` with an unsigned integer as wide as `type`, which has 2, 4 or 8 bytes.
template <class Choose>
Handler by_width(Type type, Choose choose) {
  if (size_of(type) == 2) return choose(std::uint16_t{});
  return size_of(type) == 4 ? choose(std::uint32_t{}) : choose(std::uint64_t{});
}

/// The same, but signed if `type` is.
template <class Choose>
Handler by_integer(Type type, Choose choose) {
  return by_width(type, [&]<class T>(T) {
    return is_signed(type) ? choose(std::make_signed_t<T>{}) : choose(T{});
  });
}

}  // namespace pmpp::simulator
