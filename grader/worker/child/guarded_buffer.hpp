#pragma once

#include <cstdint>
#include <optional>

#include "grader/worker/child/cuda.hpp"

namespace pmpp::worker {

/// 256-byte aligned memory between two zones that nothing may write to.
class GuardedBuffer {
 public:
  GuardedBuffer(std::size_t bytes, cuda::Place place);

  std::byte* data() const { return memory_.data() + start_; }
  std::size_t size() const { return bytes_; }
  bool on_host() const { return memory_.on_host(); }

  /// Moves the buffer to another address. Its contents and guards are lost.
  void move_along();
  void fill(unsigned char value) const { memory_.fill(start_, bytes_, value); }
  void set_guards(unsigned char value);
  /// The offset from data() of the changed guard byte that is nearest to the buffer.
  std::optional<std::int64_t> find_stray_write() const;

 private:
  cuda::Memory memory_;
  std::size_t bytes_;
  std::size_t start_;
  std::byte guard_value_{};
};

/// Guards around outputs differ from every poison, so that a stray copy of an input's guard shows.
inline constexpr unsigned char output_guard = 0xA5;

}  // namespace pmpp::worker
