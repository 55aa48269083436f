#include "grader/worker/child/uploads.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <future>

#include "grader/support/error.hpp"
#include "grader/support/host.hpp"

namespace pmpp::worker {
namespace {

constexpr std::size_t piece_bytes = 2 << 20;
constexpr int most_threads = 8;

// cudaMemcpy would pass it through pinned memory too, but on one core, and map every page first.
void copy_in_pieces(std::byte* destination, const SharedMemory& contents, bool has_cores) {
  const int threads = has_cores ? std::min(most_threads, usable_cores()) : 1;
  static const cuda::Memory pinned(most_threads * piece_bytes, cuda::Place::pinned);
  const auto copy_share = [&](int thread) {
    cuda::use_chosen_gpu();
    std::byte* piece = pinned.data() + thread * piece_bytes;
    for (std::size_t at = thread * piece_bytes; at < contents.size(); at += threads * piece_bytes) {
      const ssize_t bytes = std::min(piece_bytes, contents.size() - at);
      if (pread(contents.descriptor(), piece, bytes, at) != bytes) throw_errno("read an argument");
      cuda::copy(destination + at, piece, bytes);
    }
  };
  std::vector<std::future<void>> copying;
  copying.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    copying.push_back(std::async(std::launch::async, copy_share, thread));
  for (std::future<void>& share : copying) share.get();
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
  if (contents.size() < most_threads * piece_bytes) {
    cuda::copy(copy->data(), contents.data(), contents.size());
  } else {
    copy_in_pieces(copy->data(), contents, has_cores);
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
