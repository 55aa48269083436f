#pragma once

#include "grader/support/files.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

/// Builds the simulator's stand-in for libcudart against this toolkit's headers, once, and returns
/// its path. It resolves against simulator_library(), which must be loaded first.
fs::path build_simulator_layer(const Toolkit& toolkit);

fs::path simulator_library();

}  // namespace pmpp
