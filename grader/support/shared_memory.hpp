#pragma once

#include <cstddef>

#include "grader/support/files.hpp"

namespace pmpp {

/// A mapped memory file of fixed size, whose descriptor can be handed to another process.
class SharedMemory {
 public:
  SharedMemory() = default;
  /// New memory, all zeros.
  explicit SharedMemory(std::size_t bytes);
  /// Memory that another process made.
  SharedMemory(Descriptor file, bool writable);
  SharedMemory(SharedMemory&& other) noexcept { *this = std::move(other); }
  SharedMemory& operator=(SharedMemory&& other) noexcept;
  ~SharedMemory();

  /// Makes the contents unchangeable, for us and for whoever gets the descriptor. Moves data().
  void seal();

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }
  int descriptor() const { return file_.get(); }

 private:
  void map(bool writable);
  void unmap();

  Descriptor file_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace pmpp
