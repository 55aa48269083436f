#pragma once

#include <memory>

#include "grader/simulator/device/device.hpp"

// The checks on how threads and streams wait for each other: see docs/races.md.
namespace pmpp::simulator {

/// Divergent barriers and bad `_sync` masks. Add it before the race check, which keeps quiet about
/// a kernel whose barriers are broken.
std::unique_ptr<Observer> make_barrier_check(Device& device);
/// Races between the threads of one launch.
std::unique_ptr<Observer> make_race_check(Device& device);
/// Races between launches and copies in streams that do not wait for each other.
std::unique_ptr<Observer> make_stream_check(Device& device);

namespace races {
/// False for what threads do not share or may not write, and where races are tolerated.
bool may_race(const Object& object, const SimulationSettings& settings);
}  // namespace races

}  // namespace pmpp::simulator
