#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/simulator/device/device.hpp"

namespace pmpp::simulator {

/// PTX for `kernel(unsigned* data)`, from /course/kernel.cu. The body may use %p0-7, %r0-15 and
/// %rd0-7. It starts at line 1, with %r0 = threadIdx.x, %rd0 = data and %rd1 = &data[threadIdx.x].
std::string kernel_text(const std::string& body, const std::string& declarations = {});

/// A device with one kernel and its array of 256 zeros.
class Harness {
 public:
  explicit Harness(std::string ptx, std::string debug_ptx = {}, SimulationSettings settings = {});

  /// Adds an observer, which lives as long as the harness.
  template <class T>
  T& watch() {
    auto observer = std::make_unique<T>();
    T& added = *observer;
    device.add_observer(std::move(observer));
    return added;
  }

  Outcome run(unsigned threads = 32, unsigned blocks = 1);
  [[nodiscard]] std::vector<std::uint32_t> words(std::size_t count) const;
  /// The report's only finding.
  const Finding& finding();

  Device device;
  Object* data = nullptr;
};

}  // namespace pmpp::simulator
