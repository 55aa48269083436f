#pragma once

#include <memory>
#include <vector>

#include "grader/simulator/device/device.hpp"
#include "grader/simulator/observers/names/names.hpp"

// The checks of docs/memory-checks.md.
namespace pmpp::simulator {

void add_memory_checks(Device& device);

std::unique_ptr<Observer> make_bounds_check(Device& device);
std::unique_ptr<Observer> make_initialization_check(Device& device);
std::unique_ptr<Observer> make_unwritten_result_check(Device& device);
std::unique_ptr<Observer> make_constant_check(Device& device);
std::unique_ptr<Observer> make_input_check(Device& device);

/// What every one of them keeps track of. An override of launch_begin or launch_end calls this one.
class MemoryCheck : public Observer {
 public:
  explicit MemoryCheck(Device& device) : device_(device) {}

  void launch_begin(const LaunchEvent& event) override;
  void launch_end(const LaunchEvent& event, Outcome outcome) override;

 protected:
  /// Whether something is already known to be wrong. A dropped store, a race or a launch that
  /// failed leaves memory unwritten, and that is no second bug.
  [[nodiscard]] bool follows_error() const;
  /// The first element among these bytes of which every byte is in the wanted state, which is
  /// either `never_written` or (for any other value) a copy of something undefined. So a struct
  /// with padding, or a partly filled vector, does not count.
  static std::optional<std::uint64_t> find_undefined_element(const HostAccess& access,
                                                             const ObjectView& view,
                                                             bool is_copied);

  Device& device_;
  Names names_;
  Launch launch_;  // the latest
  bool is_rehearsal_ = false;
  bool was_rehearsed_ = false;  // this is the optimised twin of a -G run that reached its end
};

/// "Thread 3 of block (1, 2)", with only the dimensions that are not zero.
std::string thread_name(const Index3& block, const Index3& thread);

/// "`tile[3][4]`", or "byte 16 of a block of device memory".
std::string element_subject(const ObjectView& view, const Object& object, std::int64_t offset,
                            std::uint32_t size);

bool same_line(const SourceLine& a, const SourceLine& b);

constexpr std::uint64_t volume(const Index3& size) {
  return std::uint64_t{size[0]} * size[1] * size[2];
}

}  // namespace pmpp::simulator
