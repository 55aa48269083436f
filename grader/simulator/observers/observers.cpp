#include "grader/simulator/observers/observers.hpp"

#include "grader/simulator/observers/counts/counts.hpp"
#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/simulator/observers/races/checks.hpp"

namespace pmpp::simulator {

void add_observers(Device& device) {
  if (device.settings().examine || device.settings().count) {
    device.add_observer(make_instruction_counter());
    device.add_observer(make_access_counter());
  }
  if (!device.settings().examine) return;
  // Races come first: they leave values unwritten, about which the later checks then keep quiet.
  device.add_observer(make_barrier_check(device));
  device.add_observer(make_race_check(device));
  device.add_observer(make_stream_check(device));
  add_memory_checks(device);
}

}  // namespace pmpp::simulator
