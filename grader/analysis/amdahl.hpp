#pragma once

namespace pmpp {

struct Amdahl {
  double overall;
  double ceiling;  // infinite if nothing is serial
};

/// The speedup of a whole program when the `parallel` fraction of it runs `speedup` times faster.
inline Amdahl amdahl(double parallel, double speedup) {
  return {1 / ((1 - parallel) + parallel / speedup), 1 / (1 - parallel)};
}

}  // namespace pmpp
