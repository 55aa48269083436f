#include "grader/support/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "grader/support/error.hpp"

namespace pmpp {

SharedMemory::SharedMemory(std::size_t bytes)
    : file_(memfd_create("pmpp", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      size_(std::max<std::size_t>(bytes, 1)) {
  // A file that the other side could shorten would crash whoever reads its mapping.
  if (!file_ || ftruncate(file_.get(), size_) != 0 ||
      fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0) {
    throw_errno("create shared memory");
  }
  map(true);
}

SharedMemory::SharedMemory(Descriptor file, bool writable)
    : file_(std::move(file)), size_(lseek(file_.get(), 0, SEEK_END)) {
  map(writable);
}

SharedMemory& SharedMemory::operator=(SharedMemory&& other) noexcept {
  std::swap(file_, other.file_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

SharedMemory::~SharedMemory() {
  unmap();
}

void SharedMemory::seal() {
  unmap();
  if (fcntl(file_.get(), F_ADD_SEALS, F_SEAL_WRITE) != 0) throw_errno("seal shared memory");
  map(false);
}

// Kernels before 6.7 refuse a shared mapping of a sealed file even for reading.
void SharedMemory::map(bool writable) {
  void* address = mmap(nullptr, size_, writable ? PROT_READ | PROT_WRITE : PROT_READ,
                       writable ? MAP_SHARED : MAP_PRIVATE, file_.get(), 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  data_ = static_cast<std::byte*>(address);
}

void SharedMemory::unmap() {
  if (data_ != nullptr) munmap(std::exchange(data_, nullptr), size_);
}

}  // namespace pmpp
