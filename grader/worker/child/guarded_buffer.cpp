#include "grader/worker/child/guarded_buffer.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace pmpp::worker {
namespace {

constexpr std::size_t alignment = 256;
constexpr std::size_t guard_bytes = 16384;
constexpr std::size_t room_to_move = 64 * alignment;

}  // namespace

GuardedBuffer::GuardedBuffer(std::size_t bytes, cuda::Place place)
    : memory_(bytes + 2 * guard_bytes + room_to_move, place), bytes_(bytes), start_(guard_bytes) {}

void GuardedBuffer::move_along() {
  start_ = guard_bytes + (start_ - guard_bytes + alignment) % room_to_move;
}

void GuardedBuffer::set_guards(unsigned char value) {
  guard_value_ = std::byte{value};
  memory_.fill(start_ - guard_bytes, guard_bytes, value);
  memory_.fill(start_ + bytes_, guard_bytes, value);
}

std::optional<std::int64_t> GuardedBuffer::find_stray_write() const {
  std::vector<std::byte> guard(guard_bytes);
  const auto read_guard = [&](const std::byte* source) {
    if (on_host()) {
      std::memcpy(guard.data(), source, guard_bytes);
    } else {
      cuda::copy(guard.data(), source, guard_bytes);
    }
  };
  const auto changed = [&](std::byte value) { return value != guard_value_; };

  read_guard(data() + bytes_);
  const auto after = std::find_if(guard.begin(), guard.end(), changed);
  if (after != guard.end()) return bytes_ + (after - guard.begin());
  read_guard(data() - guard_bytes);
  const auto before = std::find_if(guard.rbegin(), guard.rend(), changed);
  if (before != guard.rend()) return -1 - (before - guard.rbegin());
  return std::nullopt;
}

}  // namespace pmpp::worker
