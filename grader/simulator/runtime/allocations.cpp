// Allocating and freeing memory of every kind.
#include <fmt/core.h>

#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

bool is_on_device(const Object& object) {
  return object.kind == ObjectKind::allocation || object.kind == ObjectKind::managed;
}

[[noreturn]] void fail_to_free(const char* cause, const std::string& reason, const char* advice,
                               const Object* object = nullptr) {
  fail(Status::invalid_value,
       {.kind = "runtime-call",
        .cause = cause,
        .message = fmt::format("{} failed: {}.", host_thread().call, reason),
        .advice = advice,
        .related = object != nullptr ? life_of(*object) : std::vector<RelatedLine>{}});
}

Object& object_to_free(void* pointer) {
  Object* object = object_near(pointer);
  if (object == nullptr || object->kind == ObjectKind::registered) {
    fail_to_free("free-of-host-pointer", "this pointer did not come from a CUDA allocation",
                 "Memory goes back to where it came from: malloc with free, new with delete, "
                 "cudaMalloc with cudaFree, cudaMallocHost with cudaFreeHost.");
  }
  if (!is_programs_own(*object)) {
    fail_to_free("free-of-unowned", name_of(*object) + " is not yours to free",
                 "Free only what your own host code allocated.");
  }
  if (object->freed) {
    fail_to_free("double-free", "this memory has already been freed",
                 "Free each allocation once. Do two pointers hold the same address, perhaps after "
                 "a swap or a copied struct?",
                 object);
  }
  if (reinterpret_cast<std::uintptr_t>(pointer) != object->address) {
    fail_to_free("free-of-inner-pointer", "this pointer is not the start of its allocation",
                 "Keep the pointer that the allocation gave you, and move a copy of it instead.",
                 object);
  }
  return *object;
}

Object& device_object_to_free(void* pointer) {
  Object& object = object_to_free(pointer);
  if (!is_on_device(object)) {
    fail_to_free("mismatched-free", "this is pinned host memory",
                 "Pinned memory is freed with cudaFreeHost.", &object);
  }
  return object;
}

void release(Object& object, const StreamOrder& order = {}) {
  object.freed_at = runtime().lines.current();
  runtime().device.release(object, {order, object.freed_at});
}

}  // namespace

Object* object_near(const void* pointer) {
  return runtime().device.memory().find(reinterpret_cast<std::uintptr_t>(pointer));
}

std::string name_of(const Object& object) {
  if (!object.name.empty()) return '`' + object.name + '`';
  if (object.kind == ObjectKind::managed) return "the managed allocation";
  const bool is_pinned = object.kind == ObjectKind::pinned || object.kind == ObjectKind::registered;
  return is_pinned ? "the pinned buffer" : "the device allocation";
}

std::vector<RelatedLine> life_of(const Object& object) {
  std::vector<RelatedLine> lines;
  if (object.allocated_at.line != 0) {
    lines.push_back({object.allocated_at, "allocated here, with " + counted(object.size, "byte")});
  }
  if (object.freed_at.line != 0) lines.push_back({object.freed_at, "freed here"});
  return lines;
}

bool is_programs_own(const Object& object) {
  if (object.kind == ObjectKind::pinned) return object.name.empty();  // else it is an argument
  return object.symbol.empty() && is_on_device(object);
}

size_t api::free_memory() {
  return device::memory_bytes -
         std::min(device::memory_bytes, runtime().device.memory().bytes_in_use());
}

void* api::allocate(Place place, size_t bytes) {
  if (bytes == 0) return nullptr;
  Runtime& state = runtime();
  const ObjectKind kind = place == Place::device    ? ObjectKind::allocation
                          : place == Place::managed ? ObjectKind::managed
                                                    : ObjectKind::pinned;
  Object* object = bytes <= free_memory() ? state.device.memory().allocate(bytes, kind) : nullptr;
  if (object == nullptr) {
    fail(Status::memory_allocation,
         {.kind = "runtime-call",
          .cause = "out-of-memory",
          .severity = Severity::note,
          .message =
              fmt::format("{} failed: it asked for {}, and the simulated GPU has {} free.",
                          host_thread().call, counted(bytes, "byte"), format_bytes(free_memory())),
          .advice =
              static_cast<std::ptrdiff_t>(bytes) < 0
                  ? "That is a negative number taken as a size. Did a product of ints overflow?"
                  : "Free what you no longer need, or simulate a smaller size."});
  }
  object->allocated_at = state.lines.current();
  return reinterpret_cast<void*>(object->address);
}

void* api::allocate_rows(Extent extent, size_t& pitch) {
  constexpr size_t step = device::pitch_alignment;
  size_t bytes = 0;
  require(extent.width <= device::memory_bytes);
  pitch = (extent.width + step - 1) / step * step;
  require(!__builtin_mul_overflow(pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          Status::memory_allocation);
  return allocate(Place::device, bytes);
}

void api::free_device(void* pointer) {
  if (pointer == nullptr) return;
  Object& object = device_object_to_free(pointer);
  synchronize_device();
  release(object);
}

void api::free_in_stream(void* pointer, Handle stream) {
  Stream& queue = find_stream(stream);
  if (pointer == nullptr) return;
  Object& object = device_object_to_free(pointer);
  release(object, runtime().timeline.begin_operation(queue));
  runtime().timeline.end_operation(queue, 0);
}

void api::free_pinned(void* pointer) {
  if (pointer == nullptr) return;
  Object& object = object_to_free(pointer);
  if (is_on_device(object)) {
    fail_to_free("mismatched-free", "this is not pinned host memory",
                 "Device and managed memory are freed with cudaFree.", &object);
  }
  synchronize_device();
  release(object);
}

void api::register_host(void* pointer, size_t bytes) {
  require(pointer != nullptr && bytes != 0);
  for (const char* end : {static_cast<char*>(pointer), static_cast<char*>(pointer) + bytes - 1}) {
    const Object* object = object_near(end);
    if (object == nullptr || object->freed) continue;
    throw Failure{object->kind == ObjectKind::registered ? Status::already_registered
                                                         : Status::invalid_value};
  }
  Object* object = runtime().device.memory().register_host(pointer, bytes);
  require(object != nullptr, Status::memory_allocation);
  object->allocated_at = runtime().lines.current();
}

void api::unregister_host(void* pointer) {
  Object* object = object_near(pointer);
  require(object != nullptr && object->kind == ObjectKind::registered && !object->freed,
          Status::not_registered);
  require(object->data == pointer);
  synchronize_device();
  release(*object);
}

api::Place api::place_of(const void* pointer) {
  const Object* object = object_near(pointer);
  if (object == nullptr || !object->holds(reinterpret_cast<std::uintptr_t>(pointer), 1))
    return Place::pageable;
  if (object->kind == ObjectKind::managed) return Place::managed;
  return object->is_host_accessible() ? Place::pinned : Place::device;
}

void api::reset_device() {
  Runtime& state = runtime();
  state.context.fault = Status::success;
  synchronize_device();
  for (const Object& object : state.device.memory().objects()) {
    const bool goes = is_programs_own(object) || object.kind == ObjectKind::registered;
    if (goes && !object.freed) release(const_cast<Object&>(object));
  }
  state.device.reset_variables();
  state.context = {};
  host_thread().last_error = Status::success;
}

}  // namespace pmpp::simulator
