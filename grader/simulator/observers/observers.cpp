#include "grader/simulator/observers/observers.hpp"

#include "grader/simulator/observers/counts/counts.hpp"
#include "grader/simulator/observers/memory/checks.hpp"

namespace pmpp::simulator {

void add_observers(Device& device) {
  if (!device.settings().examine) return;
  add_memory_checks(device);
  device.add_observer(make_instruction_counter());
  device.add_observer(make_access_counter());
}

}  // namespace pmpp::simulator
