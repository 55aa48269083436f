#include "grader/worker/child/uploads.hpp"

#include <sys/stat.h>

#include "grader/support/error.hpp"

namespace pmpp::worker {
namespace {

ino_t inode_of(const SharedMemory& contents) {
  struct stat status{};
  if (fstat(contents.descriptor(), &status) != 0) throw_errno("look at an argument");
  return status.st_ino;
}

}  // namespace

Uploads::Copy Uploads::copy_of(const SharedMemory& contents) const {
  if (const auto kept = kept_.find(inode_of(contents)); kept != kept_.end())
    return kept->second.second;
  const auto copy = std::make_shared<cuda::Memory>(contents.size(), cuda::Place::device);
  cuda::copy(copy->data(), contents.data(), contents.size());
  return copy;
}

void Uploads::keep(Descriptor contents) {
  SharedMemory mapped(std::move(contents), false);
  const ino_t inode = inode_of(mapped);
  Copy copy = copy_of(mapped);
  kept_.try_emplace(inode, std::move(mapped), std::move(copy));
}

}  // namespace pmpp::worker
