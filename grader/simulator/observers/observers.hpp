#pragma once

#include "grader/simulator/device/device.hpp"

namespace pmpp::simulator {

/// Adds every check and counter to a device that has just begun, if its settings ask for them.
void add_observers(Device& device);

}  // namespace pmpp::simulator
