#include "grader/worker/child/cuda.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "grader/support/error.hpp"
#include "grader/worker/child/share_out.hpp"

namespace pmpp::worker::cuda {
namespace {

enum Attribute {
  multiprocessor_count = 16,
  kernel_exec_timeout = 17,
  compute_mode = 20,
  l2_cache_size = 38,
  threads_per_multiprocessor = 39,
  capability_major = 75,
  capability_minor = 76,
  shared_per_multiprocessor = 81,
  blocks_per_multiprocessor = 106,
};

int device = 0;

int attribute(Attribute which) {
  int value = 0;
  check(call("cudaDeviceGetAttribute", &value, int{which}, device));
  return value;
}

// Room for a structure whose first member is the same in every version, but not its size.
template <class First>
struct alignas(16) Prefix {
  First first{};
  char rest[4096] = {};
};

}  // namespace

Library& runtime() {
  static Library library;
  return library;
}

std::string error_text(int error) {
  return runtime().function<const char*(int)>("cudaGetErrorString")(error);
}

void check(int error) {
  if (error != 0) throw Error(error_text(error));
}

Gpu choose_gpu(int rank) {
  Gpu gpu;
  call("cudaDriverGetVersion", &gpu.driver_version);
  if (gpu.driver_version == 0) throw Error("no NVIDIA driver");
  check(call("cudaGetDeviceCount", &gpu.count));
  device = rank % std::max(gpu.count, 1);
  use_chosen_gpu();
  const MemoryBytes memory = memory_bytes();
  gpu.free_bytes = memory.free;
  gpu.memory_bytes = memory.total;

  Prefix<char[256]> properties;
  const char* const current = "cudaGetDeviceProperties_v2";  // CUDA 12's name for it
  check(call(runtime().find(current) != nullptr ? current : "cudaGetDeviceProperties", &properties,
             device));
  gpu.name = properties.first;
  gpu.capability = attribute(capability_major) * 10 + attribute(capability_minor);
  gpu.multiprocessors = attribute(multiprocessor_count);
  gpu.has_watchdog = attribute(kernel_exec_timeout) != 0;
  gpu.is_exclusive = attribute(compute_mode) != 0;
  gpu.l2_bytes = attribute(l2_cache_size);
  gpu.threads_per_multiprocessor = attribute(threads_per_multiprocessor);
  gpu.blocks_per_multiprocessor = attribute(blocks_per_multiprocessor);
  gpu.shared_bytes_per_multiprocessor = attribute(shared_per_multiprocessor);
  return gpu;
}

void use_chosen_gpu() {
  check(call("cudaSetDevice", device));
}

MemoryBytes memory_bytes() {
  MemoryBytes bytes;
  check(call("cudaMemGetInfo", &bytes.free, &bytes.total));
  return bytes;
}

bool is_device_memory(const void* pointer) {
  constexpr int device_memory_type = 2;
  Prefix<int> attributes;
  return call("cudaPointerGetAttributes", &attributes, pointer) == 0 &&
         attributes.first == device_memory_type;
}

void copy(void* destination, const void* source, std::size_t bytes) {
  check(call("cudaMemcpy", destination, source, bytes, inferred_direction));
}

void synchronize() {
  check(call("cudaDeviceSynchronize"));
}

Memory::Memory(std::size_t bytes, Place place) : place_(place) {
  if (place != Place::host) {
    check(call(place == Place::pinned ? "cudaMallocHost" : "cudaMalloc", &data_, bytes));
    return;
  }
  constexpr std::size_t huge_page_bytes = 2 << 20;
  const std::size_t alignment = bytes > 4 * huge_page_bytes ? huge_page_bytes : 256;
  data_ =
      static_cast<std::byte*>(std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment));
  if (data_ == nullptr) throw Error("out of memory");
  if (alignment == huge_page_bytes) madvise(data_, bytes, MADV_HUGEPAGE);  // far faster to fill
}

Memory& Memory::operator=(Memory&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(place_, other.place_);
  return *this;
}

Memory::~Memory() {
  if (place_ == Place::host) {
    std::free(data_);
  } else if (data_ != nullptr) {
    call(place_ == Place::pinned ? "cudaFreeHost" : "cudaFree", data_);
  }
}

void Memory::fill(std::size_t offset, std::size_t bytes, unsigned char value) const {
  if (on_host()) {
    share_out(bytes, threads_for(bytes), [&](int, std::size_t begin, std::size_t end) {
      std::memset(data_ + offset + begin, value, end - begin);
    });
  } else {
    check(call("cudaMemset", data_ + offset, int{value}, bytes));
  }
}

}  // namespace pmpp::worker::cuda
