#pragma once

#include "grader/support/files.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp {

/// While this lives, a user's other pmpp processes on this machine time nothing on the same GPU.
/// One that is `alone` keeps their cases off it too. One thread must not hold two.
class GpuTurn {
 public:
  GpuTurn(const Toolkit& toolkit, bool alone);

 private:
  Descriptor lock_;
};

}  // namespace pmpp
