#include "grader/simulator/observers/observers.hpp"

namespace pmpp::simulator {

void add_observers(Device& device) {
  if (!device.settings().examine) return;
}

}  // namespace pmpp::simulator
