#include "grader/worker/child/uploads.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "grader/support/error.hpp"
#include "grader/worker/child/share_out.hpp"

namespace pmpp::worker {
namespace {

constexpr std::size_t piece_bytes = 2 << 20;

// cudaMemcpy would pass it through pinned memory too, but on one core, and map every page first.
void copy_in_pieces(std::byte* destination, const SharedMemory& contents, int threads) {
  static const cuda::Memory pinned(most_threads * piece_bytes, cuda::Place::pinned);
  share_out(contents.size(), threads, [&](int thread, std::size_t begin, std::size_t end) {
    cuda::use_chosen_gpu();
    std::byte* piece = pinned.data() + thread * piece_bytes;
    for (std::size_t at = begin; at < end; at += piece_bytes) {
      const ssize_t bytes = std::min(piece_bytes, end - at);
      if (pread(contents.descriptor(), piece, bytes, at) != bytes) throw_errno("read an argument");
      cuda::copy(destination + at, piece, bytes);
    }
  });
}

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
  if (const int threads = threads_for(contents.size()); threads > 1 && has_cores) {
    copy_in_pieces(copy->data(), contents, threads);
  } else {
    cuda::copy(copy->data(), contents.data(), contents.size());
  }
  return copy;
}

void Uploads::keep(Descriptor contents) {
  SharedMemory mapped(std::move(contents), false);
  const ino_t inode = inode_of(mapped);
  Copy copy = copy_of(mapped);
  kept_.try_emplace(inode, std::move(mapped), std::move(copy));
}

}  // namespace pmpp::worker
