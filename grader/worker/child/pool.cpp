#include "grader/worker/child/pool.hpp"

#include <algorithm>

#include "grader/support/error.hpp"

namespace pmpp::worker {

void Pool::begin_call(unsigned char poison) {
  poison_ = poison;
  for (Block& block : blocks_) {
    block.in_flight = block.used_in_call = false;
    if (!block.allocated) block.buffer.fill(poison);
  }
}

void Pool::end_call(std::vector<StrayWrite>& stray_writes) {
  blocks_.remove_if([](const Block& block) { return !block.allocated && !block.used_in_call; });
  for (Block& block : blocks_) {
    if (const auto offset = block.buffer.find_stray_write()) {
      stray_writes.push_back({"", block.buffer.size(), *offset});
      block.buffer.set_guards(output_guard);
    }
  }
}

void* Pool::allocate(std::size_t bytes) {
  const auto fitting = std::ranges::find_if(blocks_, [&](const Block& block) {
    return !block.allocated && block.buffer.size() == bytes;
  });
  if (fitting != blocks_.end()) {
    if (std::exchange(fitting->in_flight, false)) cuda::call("cudaDeviceSynchronize");
    fitting->allocated = fitting->used_in_call = true;
    return fitting->buffer.data();
  }
  try {
    GuardedBuffer buffer(bytes, cuda::Place::device);
    buffer.fill(poison_);
    buffer.set_guards(output_guard);
    // A non-blocking stream of the student's would not wait for the poison.
    cuda::synchronize();
    return blocks_.emplace_front(Block{std::move(buffer)}).buffer.data();
  } catch (const Error&) {
    const bool made_room =
        blocks_.remove_if([](const Block& block) { return !block.allocated; }) > 0;
    if (!made_room) return nullptr;
    cuda::call("cudaGetLastError");
    return allocate(bytes);
  }
}

bool Pool::release(const void* pointer, bool in_flight) {
  const auto block = std::ranges::find_if(blocks_, [&](const Block& candidate) {
    return candidate.allocated && candidate.buffer.data() == pointer;
  });
  if (block == blocks_.end()) return false;
  block->allocated = false;
  block->in_flight = in_flight;
  block->used_in_call = true;
  return true;
}

}  // namespace pmpp::worker
