#pragma once

#include <optional>
#include <string>

#include "grader/simulator/device/device.hpp"

namespace pmpp::simulator {

/// Loads any text and briefly runs its `kernel`, if it has one. Empty if it does not get that far.
inline std::optional<Outcome> try_ptx(const std::string& text) {
  struct Tracker : Observer {
    [[nodiscard]] Needs needs() const override { return {true, true}; }
  };
  Device device;
  device.begin({.instruction_limit = 2000});
  device.set_printer([](std::string_view /*text*/, bool /*is_error*/) {});
  if (text.size() % 2 == 0) device.add_observer(std::make_unique<Tracker>());
  try {
    device.load(text);
  } catch (const ptx::ParseError&) {
    return std::nullopt;
  }
  const Object* data = device.memory().allocate(1024, ObjectKind::allocation);
  Launch launch{device.find_kernel("kernel"), {2, 1, 1}, {40, 1, 1}, 64};
  if (launch.kernel == nullptr || data == nullptr) return std::nullopt;
  launch.parameters.resize(sizeof(data->address));
  std::memcpy(launch.parameters.data(), &data->address, sizeof(data->address));
  return device.launch(launch);
}

}  // namespace pmpp::simulator
