// Copies and fills.
#include <fmt/core.h>

#include <cstring>

#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

// The values are cudaMemcpyKind's.
enum Direction { host_to_host, host_to_device, device_to_host, device_to_device, inferred };
constexpr std::array direction_names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                     "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
constexpr double start_seconds = 2e-6;

/// The source or the destination.
struct End {
  const char* role;
  api::Rows rows;
  Object* object = object_near(rows.start);  // null for ordinary host memory

  [[nodiscard]] std::uint64_t address() const {
    return reinterpret_cast<std::uintptr_t>(rows.start);
  }
  [[nodiscard]] std::uint64_t offset() const { return address() - object->address; }
  [[nodiscard]] bool is_device_only() const { return object && !object->is_host_accessible(); }
  [[nodiscard]] bool is_managed() const { return object && object->kind == ObjectKind::managed; }
  [[nodiscard]] std::uint64_t row(std::size_t y, std::size_t z) const {
    return (z * rows.rows_per_slice + y) * rows.pitch;
  }
  [[nodiscard]] std::byte* host_row(std::size_t y, std::size_t z) const {
    return reinterpret_cast<std::byte*>(address() + row(y, z));
  }
};

bool is_empty(const api::Extent& extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

bool is_one_row(const api::Extent& extent) {
  return extent.height == 1 && extent.depth == 1;
}

// From the first byte to just past the last; the largest number if that overflows.
std::uint64_t span_of(const api::Rows& rows, const api::Extent& extent) {
  std::uint64_t span = 0;
  const bool overflows = __builtin_mul_overflow(extent.depth - 1, rows.rows_per_slice, &span) ||
                         __builtin_add_overflow(span, extent.height - 1, &span) ||
                         __builtin_mul_overflow(span, rows.pitch, &span) ||
                         __builtin_add_overflow(span, extent.width, &span);
  return overflows ? UINT64_MAX : span;
}

Finding failed(const char* kind, const char* cause, const std::string& reason, std::string advice,
               const Object* object = nullptr) {
  return {.kind = kind,
          .cause = cause,
          .message = fmt::format("{} failed and changed nothing: {}.", host_thread().call, reason),
          .advice = std::move(advice),
          .related = object != nullptr ? life_of(*object) : std::vector<RelatedLine>{},
          .variable = object != nullptr ? object->name : ""};
}

void check_range(const End& end, std::uint64_t span) {
  const Object& object = *end.object;
  if (object.freed) {
    fail(Status::invalid_value, failed("out-of-bounds", "use-after-free",
                                       fmt::format("its {} has already been freed", end.role),
                                       "Free memory only after its last use.", &object));
  }
  if (object.holds(end.address(), span)) return;
  const auto offset = static_cast<std::int64_t>(end.offset());
  const std::string start = offset == 0 ? "" : fmt::format(" from byte {}", offset);
  const char* advice =
      offset != 0 ? "Pointer arithmetic counts elements, but sizes count bytes. Is the last piece "
                    "shorter than the others?"
      : span == 4 * object.size || span == 8 * object.size
          ? "The allocation is too small by the size of one element. cudaMalloc takes bytes too: "
            "did it get a count of elements?"
          : "Sizes are in bytes. Compare this one with the size of the allocation.";
  fail(Status::invalid_value,
       failed("out-of-bounds", "transfer-overrun",
              fmt::format("it covers {}{}, but its {}, {}, has {}", counted(span, "byte"), start,
                          end.role, name_of(object), counted(object.size, "byte")),
              advice, &object));
}

void check_layout(const End& end, const api::Extent& extent, Status bad_pitch) {
  if (end.rows.start == nullptr) {
    fail(Status::invalid_value,
         failed("runtime-call", "null-pointer", fmt::format("its {} is a null pointer", end.role),
                "Was it allocated, and did that succeed? A function that allocates for its caller "
                "needs the pointer's address."));
  }
  api::require(extent.depth == 1 || end.rows.rows_per_slice >= extent.height, bad_pitch);
  if (end.rows.pitch < extent.width && !(is_one_row(extent) && end.rows.pitch == 0)) {
    fail(is_one_row(extent) ? Status::invalid_value : bad_pitch,
         failed("runtime-call", "short-pitch",
                fmt::format("rows are {} wide, but its {}'s pitch is {}",
                            counted(extent.width, "byte"), end.role, end.rows.pitch),
                "A pitch is the distance from one row to the next, in bytes, as is the width."));
  }
  if (end.object != nullptr) check_range(end, span_of(end.rows, extent));
}

[[noreturn]] void fail_as_host_memory(const End& end) {
  if (const Object* variable = variable_standing_at(end.rows.start)) {
    fail(Status::invalid_value,
         failed("runtime-call", "symbol-as-pointer",
                fmt::format(
                    "in host code, {} is only a name for the variable on the GPU, not its address",
                    name_of(*variable)),
                "Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or ask cudaGetSymbolAddress for "
                "the address."));
  }
  fail(Status::invalid_value,
       failed("runtime-call", "host-pointer",
              fmt::format("its {} should be on the GPU, but that address is CPU memory", end.role),
              "Pass the pointer that cudaMalloc gave you, itself and not its address."));
}

// A GPU refuses a direction only if what it calls device memory is ordinary host memory. Otherwise
// it goes by the pointers.
void check_direction(const End& to, const End& from, int direction) {
  api::require(direction >= 0 && direction <= inferred, Status::invalid_direction);
  if (direction == inferred) return;
  const bool to_device = (direction & host_to_device) != 0;
  const bool from_device = (direction & device_to_host) != 0;
  const bool is_refused = (to_device && !to.object) || (from_device && !from.object);
  const bool is_mislabelled =
      (!to_device && to.is_device_only()) || (!from_device && from.is_device_only());
  if (!is_refused && !is_mislabelled) return;
  if (!to.object && !from.object) fail_as_host_memory(to_device ? to : from);

  const auto place = [](const End& end) {
    return end.is_device_only() ? "GPU" : end.is_managed() ? "managed" : "CPU";
  };
  const std::string reason =
      fmt::format("it says {}, but its source is {} memory and its destination is {} memory",
                  direction_names[direction], place(from), place(to));
  Finding finding = failed("runtime-call", "wrong-direction", reason,
                           "The destination comes first and the source second, as in memcpy. Is "
                           "the direction wrong, or are the pointers?");
  if (is_refused) fail(Status::invalid_value, finding);
  finding.severity = Severity::note;
  finding.message = fmt::format("{} went by its pointers: {}.", host_thread().call, reason);
  report(finding);
}

/// One operation in a stream, from its start to its end.
class Transfer {
 public:
  Transfer(const api::Queue& queue, const api::Extent& extent, bool host_waits)
      : stream_(find_stream(queue.stream)), extent_(extent), host_waits_(host_waits) {
    if (host_waits_) wait_for(state_.timeline.next_in(stream_));
    call_ = {state_.timeline.begin_operation(stream_), state_.lines.current()};
  }

  void add_to_trace(const End& to, const End& from) const {
    if (to.is_device_only() == from.is_device_only()) return;
    trace({.kind = to.is_device_only() ? Operation::Kind::copy_in : Operation::Kind::copy_out,
           .name = host_thread().call,
           .amount = extent_.width * extent_.height * extent_.depth,
           .where = call_.where},
          call_.order);
  }

  /// Calls `move` for each row, unless a kernel has faulted ahead of this in the queue.
  template <class Move>
  void run(double bytes_per_second, const Move& move) {
    for (std::size_t z = 0; z < extent_.depth && state_.context.fault == Status::success; ++z) {
      for (std::size_t y = 0; y < extent_.height; ++y) move(y, z, call_);
    }
    const auto bytes = static_cast<double>(extent_.width * extent_.height * extent_.depth);
    state_.timeline.end_operation(stream_, start_seconds + bytes / bytes_per_second);
    if (host_waits_) wait_for(stream_.done);
  }

  void note(const End& end, Way way, bool writes) {
    if (end.object == nullptr) return;
    note_transfer(*end.object, way, end.offset(), span_of(end.rows, extent_));
    if (!end.object->is_host_accessible() || !is_one_row(extent_) ||
        !state_.device.settings().examine)
      return;
    state_.guard.add({end.object,
                      writes,
                      end.offset(),
                      end.offset() + extent_.width,
                      {},
                      call_.order,
                      host_thread().call,
                      call_.where});
  }

 private:
  Runtime& state_ = runtime();
  Stream& stream_;
  api::Extent extent_;
  bool host_waits_;
  HostCall call_;
};

// As "API synchronization behavior" in the runtime's manual has it.
bool host_waits_for_copy(const End& to, const End& from, const api::Queue& queue) {
  const auto is_host = [](const End& end) { return !end.is_device_only() && !end.is_managed(); };
  if (!queue.asynchronous) return !to.is_device_only() || !from.is_device_only();
  return to.object == nullptr || (is_host(to) && is_host(from));
}

}  // namespace

void api::copy(Rows to_rows, Rows from_rows, Extent extent, int direction, Queue queue) {
  if (is_empty(extent)) return;
  const End to{"destination", to_rows};
  const End from{"source", from_rows};
  check_layout(to, extent, Status::invalid_pitch);
  check_layout(from, extent, Status::invalid_pitch);
  check_direction(to, from, direction);

  Device& gpu = runtime().device;
  const bool stays_on_device = to.is_device_only() && from.is_device_only();
  Transfer transfer(queue, extent, host_waits_for_copy(to, from, queue));
  transfer.add_to_trace(to, from);
  transfer.run(
      stays_on_device ? device::memory_bytes_per_second / 2 : device::link_bytes_per_second,
      [&](std::size_t y, std::size_t z, const HostCall& call) {
        if (to.object != nullptr && from.object != nullptr) {
          gpu.copy(*to.object, to.offset() + to.row(y, z), *from.object,
                   from.offset() + from.row(y, z), extent.width, call);
        } else if (to.object != nullptr) {
          gpu.write(*to.object, to.offset() + to.row(y, z), from.host_row(y, z), extent.width,
                    call);
        } else if (from.object != nullptr) {
          gpu.read(to.host_row(y, z), *from.object, from.offset() + from.row(y, z), extent.width,
                   call);
        } else {
          std::memmove(to.host_row(y, z), from.host_row(y, z), extent.width);
        }
      });
  transfer.note(to, stays_on_device ? Way::within_device : Way::to_device, true);
  transfer.note(from, stays_on_device ? Way::within_device : Way::from_device, false);
}

void carry_message(void* to, const void* from, std::size_t bytes, bool to_device,
                   api::Handle stream) {
  if (bytes == 0) return;
  const End end{"buffer", {to_device ? to : from, bytes}};
  check_layout(end, {bytes}, Status::invalid_value);
  if (end.object == nullptr) fail_as_host_memory(end);
  Device& gpu = runtime().device;
  Transfer({stream, true}, {bytes}, false)
      .run(device::link_bytes_per_second, [&](std::size_t, std::size_t, const HostCall& call) {
        if (to_device) return gpu.write(*end.object, end.offset(), from, bytes, call);
        gpu.read(to, *end.object, end.offset(), bytes, call);
      });
}

void api::fill(Rows rows, int value, Extent extent, Queue queue) {
  if (is_empty(extent)) return;
  const End to{"destination", rows};
  check_layout(to, extent, Status::invalid_value);
  if (to.object == nullptr) fail_as_host_memory(to);

  Transfer transfer(queue, extent, !queue.asynchronous && !to.is_device_only());
  transfer.run(device::memory_bytes_per_second,
               [&](std::size_t y, std::size_t z, const HostCall& call) {
                 runtime().device.fill(*to.object, to.offset() + to.row(y, z),
                                       static_cast<std::uint8_t>(value), extent.width, call);
               });
  transfer.note(to, Way::fill, true);
}

}  // namespace pmpp::simulator
