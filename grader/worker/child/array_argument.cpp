#include "grader/worker/child/array_argument.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "grader/support/clock.hpp"
#include "grader/worker/child/guarded_buffer.hpp"
#include "grader/worker/child/share_out.hpp"
#include "grader/worker/child/support_kernels.hpp"

namespace pmpp::worker {
namespace {

std::optional<std::uint64_t> host_difference(const std::byte* a, const std::byte* b,
                                             std::size_t bytes) {
  std::atomic<bool> differ = false;
  share_out(bytes, threads_for(bytes), [&](int, std::size_t begin, std::size_t end) {
    if (std::memcmp(a + begin, b + begin, end - begin) != 0) differ = true;
  });
  if (!differ) return std::nullopt;
  return std::mismatch(a, a + bytes, b).first - a;
}

class GuardedArray : public ArrayArgument {
 public:
  std::span<std::byte> prepare(const Call& call) override {
    buffer_.move_along();
    // Poison around an input spoils the result of a stray read.
    buffer_.set_guards(setup_.argument.read_only ? call.poison : output_guard);
    if (setup_.argument.filled) {
      copy(buffer_.data(), original() + start(call), bytes());
    } else {
      buffer_.fill(call.poison);
    }
    return {buffer_.data(), bytes()};
  }

  void inspect(const Call& call, CallReport& report) override {
    if (const auto offset = buffer_.find_stray_write()) {
      report.stray_writes.push_back({setup_.argument.name, bytes(), *offset});
    }
    if (!setup_.argument.read_only) return;
    if (const auto offset = find_difference(original() + start(call))) {
      report.changed_inputs.push_back(place_of(*offset));
    }
  }

  void fetch(Span span) override {
    const StagedArgument& argument = setup_.argument;
    const auto offset_of = [&](std::uint64_t element) {
      const std::uint64_t own =
          std::clamp(element, argument.first, argument.first + argument.count);
      return (own - argument.first) * argument.element_bytes;
    };
    const std::size_t begin = offset_of(span.first);
    const std::size_t end = offset_of(span.first + span.count);
    if (begin < end) copy(result() + begin, buffer_.data() + begin, end - begin);
  }

 protected:
  GuardedArray(Setup setup, cuda::Place place)
      : ArrayArgument(std::move(setup)),
        buffer_(bytes(), setup_.pinned ? cuda::Place::pinned : place) {}

  virtual const std::byte* original() const = 0;
  virtual void copy(std::byte* destination, const std::byte* source, std::size_t count) const = 0;
  virtual std::optional<std::uint64_t> find_difference(const std::byte* expected) const = 0;

  GuardedBuffer buffer_;
};

class HostArray final : public GuardedArray {
 public:
  explicit HostArray(Setup setup) : GuardedArray(std::move(setup), cuda::Place::host) {}

 private:
  const std::byte* original() const override { return setup_.contents.data(); }
  void copy(std::byte* destination, const std::byte* source, std::size_t count) const override {
    share_out(count, threads_for(count), [&](int, std::size_t begin, std::size_t end) {
      std::memcpy(destination + begin, source + begin, end - begin);
    });
  }
  std::optional<std::uint64_t> find_difference(const std::byte* expected) const override {
    return host_difference(buffer_.data(), expected, bytes());
  }
};

class DeviceArray final : public GuardedArray {
 public:
  DeviceArray(Setup setup, const Uploads& uploads)
      : GuardedArray(std::move(setup), cuda::Place::device) {
    if (setup_.argument.filled) uploaded_ = uploads.copy_of(setup_.contents);
  }

  void inspect(const Call& call, CallReport& report) override {
    GuardedArray::inspect(call, report);
    if (setup_.argument.filled) return;
    if (const auto offset = support::find_four_bytes_of(call.poison, buffer_.data(), bytes())) {
      report.still_poisoned.push_back(place_of(*offset));
    }
  }

  void time_transfers(Transfers& transfers) override {
    // Plain host memory, as an application that has just loaded its input would have.
    const cuda::Memory host(bytes(), cuda::Place::host);
    host.fill(0, bytes(), 1);
    if (setup_.argument.filled) transfers.in_seconds += time_copy(buffer_.data(), host.data());
    if (setup_.argument.compared) transfers.out_seconds += time_copy(host.data(), buffer_.data());
  }

 private:
  double time_copy(void* destination, const void* source) const {
    // One long copy is as good as the median of three short ones.
    std::vector<double> seconds(bytes() < (32 << 20) ? 3 : 1);
    for (double& sample : seconds) {
      const Stopwatch clock;
      cuda::copy(destination, source, bytes());
      cuda::synchronize();
      sample = clock.seconds();
    }
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  const std::byte* original() const override { return uploaded_->data(); }
  void copy(std::byte* destination, const std::byte* source, std::size_t count) const override {
    cuda::copy(destination, source, count);
  }
  std::optional<std::uint64_t> find_difference(const std::byte* expected) const override {
    return support::find_difference(buffer_.data(), expected, bytes());
  }

  Uploads::Copy uploaded_;
};

// The simulator knows each array's exact bounds, so it needs no guards.
class SimulatedArray final : public ArrayArgument {
 public:
  SimulatedArray(Setup setup, const simulator::Control& control)
      : ArrayArgument(std::move(setup)), control_(control) {}

  std::span<std::byte> prepare(const Call& call) override {
    const StagedArgument& argument = setup_.argument;
    if (!argument.filled) std::memset(result(), call.poison, bytes());
    const std::byte* contents = argument.filled ? setup_.contents.data() + start(call) : result();
    pointer_ =
        control_.add_argument({argument.name.c_str(), bytes(), argument.element_bytes, contents,
                               argument.filled, argument.read_only, setup_.pinned});
    return {static_cast<std::byte*>(pointer_), bytes()};
  }

  void inspect(const Call& call, CallReport& report) override {
    if (setup_.argument.compared) control_.read_argument(pointer_, result(), true);
    if (!setup_.argument.read_only) return;
    std::vector<std::byte> now(bytes());
    control_.read_argument(pointer_, now.data(), false);
    if (const auto offset =
            host_difference(now.data(), setup_.contents.data() + start(call), bytes())) {
      report.changed_inputs.push_back(place_of(*offset));
    }
  }

  void fetch(Span /*span*/) override {}  // inspect() has read all of it

 private:
  const simulator::Control& control_;
  void* pointer_ = nullptr;
};

}  // namespace

std::unique_ptr<ArrayArgument> make_device_array(ArrayArgument::Setup setup,
                                                 const Uploads& uploads) {
  return std::make_unique<DeviceArray>(std::move(setup), uploads);
}

std::unique_ptr<ArrayArgument> make_host_array(ArrayArgument::Setup setup) {
  return std::make_unique<HostArray>(std::move(setup));
}

std::unique_ptr<ArrayArgument> make_simulated_array(ArrayArgument::Setup setup,
                                                    const simulator::Control& control) {
  return std::make_unique<SimulatedArray>(std::move(setup), control);
}

}  // namespace pmpp::worker
