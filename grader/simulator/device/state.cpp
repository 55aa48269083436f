#include "grader/simulator/device/state.hpp"

#include "grader/simulator/device/address_map.hpp"

namespace pmpp::simulator {
namespace {

// The low bit of a pointer to a member function marks it as virtual.
constexpr std::uint64_t function_spacing = 16;

}  // namespace

void DeviceState::drop_observers() {
  instruction_observers.clear();
  observers.clear();
  tracks_undefined = false;
  memory.track_undefined(false);
}

const Line* DeviceState::line(const std::string& file, int number, bool is_students) {
  const auto [place, is_new] = lines_.try_emplace({file, number});
  if (is_new) {
    place->second = {{file, number}, static_cast<std::uint32_t>(lines_.size() - 1), is_students};
  }
  return &place->second;
}

std::uint64_t DeviceState::function_address(std::string_view symbol) {
  if (const auto known = function_addresses_.find(symbol); known != function_addresses_.end()) {
    return known->second;
  }
  const std::uint64_t address = function_window + function_symbols_.size() * function_spacing;
  return function_addresses_[function_symbols_.emplace_back(symbol)] = address;
}

std::string_view DeviceState::function_at(std::uint64_t address) const {
  const std::uint64_t index = (address - function_window) / function_spacing;
  if (address % function_spacing != 0 || index >= function_symbols_.size()) return {};
  return function_symbols_[index];
}

}  // namespace pmpp::simulator
