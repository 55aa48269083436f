#pragma once

#include <cstddef>
#include <string>

#include "grader/worker/child/library.hpp"
#include "grader/worker/protocol.hpp"

// The worker is built without CUDA's headers, so that one binary serves every toolkit. It uses only
// functions and constants that are the same in CUDA 12 and 13.
namespace pmpp::worker::cuda {

inline constexpr int out_of_memory = 2;
inline constexpr int device_to_host = 2;
inline constexpr int inferred_direction = 4;

/// The real CUDA runtime, or the simulator's.
Library& runtime();

/// Calls a function of the runtime itself, past the worker's own definitions of the same name.
/// The arguments must have exactly the function's parameter types.
template <class... Arguments>
int call(const char* name, Arguments... arguments) {
  return runtime().function<int(Arguments...)>(name)(arguments...);
}

std::string error_text(int error);
/// Throws an Error with CUDA's own words.
void check(int error);

/// Ranks take the GPUs in turn. Creates the context, so it takes as long as CUDA's start-up.
Gpu choose_gpu(int rank);
/// For a new thread.
void use_chosen_gpu();

struct MemoryBytes {
  std::size_t free = 0;
  std::size_t total = 0;
};
MemoryBytes memory_bytes();
bool is_device_memory(const void* pointer);

void copy(void* destination, const void* source, std::size_t bytes);
void synchronize();

enum class Place { device, host, pinned };

/// Memory of the worker's own.
class Memory {
 public:
  Memory() = default;
  Memory(std::size_t bytes, Place place);
  Memory(Memory&& other) noexcept { *this = std::move(other); }
  Memory& operator=(Memory&& other) noexcept;
  ~Memory();

  std::byte* data() const { return data_; }
  bool on_host() const { return place_ != Place::device; }
  void fill(std::size_t offset, std::size_t bytes, unsigned char value) const;

 private:
  std::byte* data_ = nullptr;
  Place place_ = Place::device;
};

}  // namespace pmpp::worker::cuda
