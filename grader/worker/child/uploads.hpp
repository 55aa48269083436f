#pragma once

#include <sys/types.h>

#include <map>
#include <memory>

#include "grader/support/shared_memory.hpp"
#include "grader/worker/child/cuda.hpp"

namespace pmpp::worker {

/// The GPU's untouched copies of arguments' contents.
class Uploads {
 public:
  using Copy = std::shared_ptr<const cuda::Memory>;

  /// One that was kept, or else a new one.
  Copy copy_of(const SharedMemory& contents) const;
  void keep(Descriptor contents);

  bool has_cores = true;  // else others need them, and threads would only spin

 private:
  // While the file is open, no other can get its inode.
  std::map<ino_t, std::pair<SharedMemory, Copy>> kept_;
};

}  // namespace pmpp::worker
