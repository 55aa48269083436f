#pragma once

#include <list>
#include <vector>

#include "grader/worker/child/guarded_buffer.hpp"
#include "grader/worker/protocol.hpp"

namespace pmpp::worker {

/// The student's own device allocations: guarded, poisoned, and kept from call to call so that
/// allocating costs no time once a call has been repeated.
class Pool {
 public:
  /// Poisons all free blocks, so that no earlier answer is left in them.
  void begin_call(unsigned char poison);
  /// Reports broken guards, and gives back the blocks that the call had no use for.
  void end_call(std::vector<StrayWrite>& stray_writes);

  /// Null if the GPU has no room.
  void* allocate(std::size_t bytes);
  /// False if the pointer is not an allocation of this pool. `in_flight`: queued work may use it.
  bool release(const void* pointer, bool in_flight);

 private:
  struct Block {
    GuardedBuffer buffer;
    bool allocated = true;
    bool in_flight = false;
    bool used_in_call = true;
  };

  std::list<Block> blocks_;
  unsigned char poison_ = 0xFF;
};

}  // namespace pmpp::worker
