#pragma once

#include <memory>

#include "grader/simulator/device/observer.hpp"

// The observers that fill each LaunchRecord with the counts of grader/findings/counters.hpp.
namespace pmpp::simulator {

/// The launch's size, its instructions, arithmetic and synchronisation.
std::unique_ptr<Observer> make_instruction_counter();

/// Requests, sectors, wavefronts and contention.
std::unique_ptr<Observer> make_access_counter();

}  // namespace pmpp::simulator
