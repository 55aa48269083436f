#pragma once

#include <string>

#include "grader/support/files.hpp"

namespace pmpp {

/// An environment variable's value; empty if it is not set.
std::string environment_value(const char* name);

/// share/pmpp beside the running pmpp: the shipped course, and sources compiled on first use.
fs::path share_folder();

/// lib/pmpp beside the running pmpp: the worker and the simulator.
fs::path private_folder();

/// Builds and measurements. Everything in it can be made again.
fs::path cache_folder();

/// Where set-up keeps the user-owned CUDA environment.
fs::path user_data_folder();

}  // namespace pmpp
