#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "grader/simulator/memory/object.hpp"

namespace pmpp::simulator {

/// The device's global and constant memory. Its addresses are host address space that is reserved
/// but inaccessible, so the host faults if it follows a device pointer.
class Memory {
 public:
  static constexpr std::uint64_t max_object_bytes = (std::uint64_t{1} << 32) - 256;

  Memory();
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  /// A new 256-byte aligned object full of zeros; null when memory or addresses run out.
  /// While undefined values are tracked, `allocation` and `heap` objects start as never written.
  Object* allocate(std::uint64_t size, ObjectKind kind);
  /// Lets kernels use the program's own memory at its own address.
  Object* register_host(void* pointer, std::uint64_t size);
  void release(Object& object);
  /// An object with no storage here: a shared or local variable.
  Object& describe(Object object);

  /// The object that an address is in or near, live or freed; null for any other address.
  [[nodiscard]] Object* find(std::uint64_t address) const;
  /// Whether an address is in the reserved range. Safe in a signal handler.
  [[nodiscard]] bool is_reserved(std::uint64_t address) const { return address - base_ < extent_; }
  /// Every object there has been, by id.
  [[nodiscard]] const std::deque<Object>& objects() const { return objects_; }
  [[nodiscard]] std::uint64_t bytes_in_use() const { return bytes_in_use_; }

  void track_undefined(bool track) { track_undefined_ = track; }
  /// Sets the shadow of a range. Host-accessible objects always count as defined.
  void mark(Object& object, std::uint64_t offset, std::uint64_t size, OriginId state) const;

  /// Everything between these two calls is undone, provided that `prepare_write` precedes writes.
  void take_snapshot();
  void roll_back();
  void prepare_write(Object& object) {
    if (in_snapshot_) save(object);
  }

 private:
  struct Span {
    std::uint64_t end;  // it starts where the one before it ends
    Object* object;
  };
  struct Saved {
    std::vector<std::byte> data;
    std::vector<OriginId> shadow;
  };

  void save(Object& object);

  std::uint64_t base_ = 0;
  std::uint64_t extent_ = 0;
  std::uint64_t bytes_in_use_ = 0;
  std::deque<Object> objects_;
  std::vector<Span> spans_;
  std::vector<Object*> registered_;
  bool track_undefined_ = false;
  bool in_snapshot_ = false;
  std::size_t spans_at_snapshot_ = 0;
  std::map<std::uint32_t, Saved> saved_;
};

}  // namespace pmpp::simulator
