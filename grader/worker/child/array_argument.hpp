#pragma once

#include <memory>
#include <span>

#include "grader/simulator/control.hpp"
#include "grader/support/shared_memory.hpp"
#include "grader/worker/child/uploads.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// A pointer argument of `solve`, through the calls of one case.
class ArrayArgument {
 public:
  struct Setup {
    std::uint64_t index;
    StagedArgument argument;
    SharedMemory contents;  // if it is filled
    SharedMemory result;    // if it is compared
    bool pinned = false;
  };

  virtual ~ArrayArgument() = default;

  /// Fills or poisons the array at a fresh address, and returns it.
  virtual std::span<std::byte> prepare(const Call& call) = 0;
  /// After the call: adds what is amiss with the array to the report.
  virtual void inspect(const Call& call, CallReport& report) = 0;
  /// Makes these elements of the whole array readable in `result`, as far as this worker has them.
  virtual void fetch(Span span) = 0;
  /// Adds the time that an application would spend on copying this argument.
  virtual void time_transfers(Transfers& /*transfers*/) {}

 protected:
  explicit ArrayArgument(Setup setup) : setup_(std::move(setup)) {}

  std::size_t bytes() const { return setup_.argument.count * setup_.argument.element_bytes; }
  /// Where this call's input starts within the contents.
  std::size_t start(const Call& call) const {
    return (call.offsets.at(setup_.index) + setup_.argument.first) * setup_.argument.element_bytes;
  }
  std::byte* result() const {
    return setup_.result.data() + setup_.argument.first * setup_.argument.element_bytes;
  }
  ArgumentPlace place_of(std::uint64_t offset) const {
    return {setup_.index, setup_.argument.first + offset / setup_.argument.element_bytes};
  }

  Setup setup_;
};

std::unique_ptr<ArrayArgument> make_device_array(ArrayArgument::Setup setup,
                                                 const Uploads& uploads);
std::unique_ptr<ArrayArgument> make_host_array(ArrayArgument::Setup setup);
std::unique_ptr<ArrayArgument> make_simulated_array(ArrayArgument::Setup setup,
                                                    const simulator::Control& control);

}  // namespace pmpp::worker
