#include "grader/simulator/memory/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace pmpp::simulator {
namespace {

constexpr std::uint64_t widest_extent = std::uint64_t{1} << 44;
constexpr std::uint64_t narrowest_extent = std::uint64_t{1} << 28;
constexpr std::uint64_t page = 1 << 16;  // a multiple of every host's page size

std::uint64_t whole_pages(std::uint64_t bytes) {
  return (bytes + page - 1) / page * page;
}

void* reserve(std::uint64_t address, std::uint64_t bytes, int flags) {
  return mmap(reinterpret_cast<void*>(address), bytes, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

/// The empty space on each side of a new object. At first no 32-bit index can cross it; it narrows
/// with each quarter of the range that is used, so that millions of objects still fit.
std::uint64_t margin(ObjectKind kind, std::uint64_t used, std::uint64_t extent) {
  if (kind == ObjectKind::heap || kind == ObjectKind::internal) return page;
  const std::uint64_t quarter = used / (extent / 4);
  const std::uint64_t tier = kind == ObjectKind::variable ? quarter + 1 : quarter;
  return std::max(extent >> (10 + 6 * tier), page);
}

void free_storage(Object& object) {
  if (!object.is_host_accessible()) {
    std::free(object.data);
  } else if (object.kind != ObjectKind::registered && object.size > 0) {
    reserve(object.address, whole_pages(object.size), MAP_FIXED);
  }
  object.data = nullptr;
  object.shadow = std::vector<OriginId>();
}

}  // namespace

Memory::Memory() {
  for (std::uint64_t extent = widest_extent; extent >= narrowest_extent; extent /= 2) {
    if (void* range = reserve(0, extent, 0); range != MAP_FAILED) {
      base_ = reinterpret_cast<std::uint64_t>(range);
      extent_ = extent;
      return;
    }
  }
}

Memory::~Memory() {
  for (Object& object : objects_) free_storage(object);
  if (extent_ > 0) munmap(reinterpret_cast<void*>(base_), extent_);
}

Object& Memory::describe(Object object) {
  object.id = static_cast<std::uint32_t>(objects_.size());
  return objects_.emplace_back(std::move(object));
}

Object* Memory::allocate(std::uint64_t size, ObjectKind kind) {
  if (size > max_object_bytes || extent_ == 0) return nullptr;
  const std::uint64_t start = spans_.empty() ? whole_pages(base_) : spans_.back().end;
  const std::uint64_t gap = margin(kind, start - base_, extent_);
  const std::uint64_t address = start + gap;
  const std::uint64_t end = address + whole_pages(size) + gap;
  if (end - base_ > extent_) return nullptr;

  void* data = reinterpret_cast<void*>(address);
  if (kind == ObjectKind::managed || kind == ObjectKind::pinned) {
    if (mprotect(data, whole_pages(size), PROT_READ | PROT_WRITE) != 0) return nullptr;
  } else {
    data = std::calloc(std::max<std::uint64_t>(size, 1), 1);
    if (data == nullptr) return nullptr;
  }
  Object& object = describe(
      {.address = address, .size = size, .kind = kind, .data = static_cast<std::byte*>(data)});
  spans_.push_back({end, &object});
  if (kind != ObjectKind::internal) bytes_in_use_ += size;
  if (kind == ObjectKind::allocation || kind == ObjectKind::heap) {
    mark(object, 0, size, never_written);
  }
  return &object;
}

Object* Memory::register_host(void* pointer, std::uint64_t size) {
  if (size > max_object_bytes) return nullptr;
  return registered_.emplace_back(&describe({.address = reinterpret_cast<std::uint64_t>(pointer),
                                             .size = size,
                                             .kind = ObjectKind::registered,
                                             .data = static_cast<std::byte*>(pointer)}));
}

void Memory::release(Object& object) {
  if (object.freed) return;
  prepare_write(object);
  object.freed = true;
  if (object.kind == ObjectKind::registered) {
    std::erase(registered_, &object);
  } else if (object.kind != ObjectKind::internal) {
    bytes_in_use_ -= object.size;
  }
  if (!in_snapshot_) free_storage(object);
}

Object* Memory::find(std::uint64_t address) const {
  if (is_reserved(address)) {
    const auto span = std::ranges::upper_bound(spans_, address, {}, &Span::end);
    return span == spans_.end() ? nullptr : span->object;
  }
  for (Object* object : registered_) {
    if (address - object->address < object->size) return object;
  }
  return nullptr;
}

void Memory::mark(Object& object, std::uint64_t offset, std::uint64_t size, OriginId state) const {
  if (state == defined_value && (object.shadow.empty() || size == object.size)) {
    object.shadow = std::vector<OriginId>();
    return;
  }
  if (!track_undefined_ && object.shadow.empty()) return;
  if (object.is_host_accessible()) return;
  object.shadow.resize(object.size, defined_value);
  std::fill_n(object.shadow.data() + offset, size, state);
}

void Memory::take_snapshot() {
  in_snapshot_ = true;
  spans_at_snapshot_ = spans_.size();
}

void Memory::save(Object& object) {
  if (saved_.contains(object.id)) return;
  saved_[object.id] = {{object.data, object.data + object.size}, object.shadow};
}

void Memory::roll_back() {
  in_snapshot_ = false;
  for (auto& [id, saved] : saved_) {
    Object& object = objects_[id];
    std::ranges::copy(saved.data, object.data);
    object.shadow = std::move(saved.shadow);
    if (object.freed) bytes_in_use_ += object.size;
    object.freed = false;
  }
  saved_.clear();
  for (std::size_t i = spans_at_snapshot_; i < spans_.size(); ++i) release(*spans_[i].object);
}

}  // namespace pmpp::simulator
