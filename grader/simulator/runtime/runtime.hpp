#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "grader/findings/operation.hpp"
#include "grader/simulator/abi/api.hpp"
#include "grader/simulator/abi/device.hpp"
#include "grader/simulator/device/device.hpp"
#include "grader/simulator/runtime/host_guard.hpp"
#include "grader/simulator/runtime/host_lines.hpp"
#include "grader/simulator/runtime/reporter.hpp"
#include "grader/simulator/runtime/timeline.hpp"

// The state behind abi/api.hpp, and what the files of this folder share.
namespace pmpp::simulator {

using api::Status;

/// Thrown to end the current call.
struct Failure {
  Status status;
};

struct Event {
  bool is_timed = true;
  std::optional<Moment> recorded;
  StreamOrder order;
};

/// What cudaDeviceReset destroys.
struct Context {
  std::map<const void*, Stream> streams;
  std::map<const void*, Event> events;
  std::map<const void*, api::Texels> arrays;  // by their first byte
  std::map<const void*, std::size_t> dynamic_shared_limits;
  /// By cudaLimit: stack, printf buffer, heap, two for nested launches, L2 fetch, persisting L2.
  std::array<std::size_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  unsigned flags = 0;
  /// A kernel has faulted. The program learns of it when it next waits, and from then on always.
  Status fault = Status::success;
  bool fault_is_known = false;
};

enum class Way { to_device, from_device, within_device, fill };

/// A copy or fill that covered a fraction of its buffer, as if a count had been given for a size.
struct ShortTransfer {
  std::uint64_t bytes;
  std::optional<Finding> finding;  // dropped when another transfer reaches further
};

struct Trace {
  std::vector<Operation> operations;
  /// By stream, and by number within the stream: where an operation is in that list.
  std::map<std::uint32_t, std::map<std::uint64_t, std::size_t>> places;
};

/// What one report's closing notes are made from.
struct History {
  std::size_t first_object = 0;
  std::size_t first_object_before = 0;  // of the previous call of `solve`
  std::map<std::pair<std::uint32_t, Way>, ShortTransfer> transfers;  // by object id
  bool input_was_sent = false;
  bool output_may_be_seen = false;
  SourceLine last_launch;
  std::vector<Object*> arguments;
  std::optional<Trace> trace;
};

struct Runtime {
  std::recursive_mutex mutex;
  Device device;
  Reporter reporter{device.report(), {}};
  HostLines lines;
  Timeline timeline;
  HostGuard guard;
  Context context;
  History history;
  std::string kernel_output;  // printf text, which appears when the host next waits
  std::uint64_t reports_begun = 0;
};

/// A `<<<>>>` on its way to the runtime. Its own line is on the stack only at the start: the rest
/// happens in a stub that carries the line of the kernel's definition.
struct Chevrons {
  api::Configuration configuration;
  SourceLine where;
};

/// What belongs to one host thread.
struct HostThread {
  const char* call = nullptr;  // the runtime function that is running
  bool is_in_kernel = false;
  Status last_error = Status::success;
  std::vector<Chevrons> pushed;
  std::optional<SourceLine> popped_line;
  /// The findings of failed launches whose error it has not looked at, in report `report`.
  std::vector<std::size_t> unchecked_launches;
  std::uint64_t report = 0;
};

/// Neither is ever destroyed, since programs make calls from their own destructors.
Runtime& runtime();
HostThread& host_thread();

// calls.cpp
/// Adds a finding. One with no line of its own gets the line that host code is at.
std::size_t report(Finding finding);
[[noreturn]] void fail(Status status, Finding finding);
/// Marks the report as unsupported, with a whole sentence as the reason.
void give_up(std::string cause, std::string message);

// streams.cpp
/// A bad handle is blamed on `where`, if that is given.
Stream& find_stream(api::Handle stream, const SourceLine& where = {});
/// The host waits: kernels' printf text appears, and a kernel's fault fails the call.
void wait_for(const Moment& moment);

// allocations.cpp
/// The object that a pointer is in or near, live or freed; null for ordinary host memory.
Object* object_near(const void* pointer);
/// "`input`", or "the allocation" and the like if it has no name.
std::string name_of(const Object& object);
/// Where it was allocated and freed, as far as is known.
std::vector<RelatedLine> life_of(const Object& object);
/// Whether the program has to free it.
bool is_programs_own(const Object& object);

// copies.cpp
/// See Control::carry.
void carry_message(void* to, const void* from, std::size_t bytes, bool to_device,
                   api::Handle stream);

// trace.cpp
/// Both do nothing unless the call is traced.
void trace(Operation operation, const StreamOrder& order);
void trace_on_host(Operation::Kind kind, const char* call);

// modules.cpp
const Kernel& find_kernel(const void* kernel);
/// The variable whose stand-in on the host holds this address, or null.
const Object* variable_standing_at(const void* address);

// session.cpp
/// Begins a whole program's report, unless a worker has begun one.
void begin_if_needed();

// closing_notes.cpp
void note_transfer(const Object& object, Way way, std::uint64_t offset, std::uint64_t bytes);
void add_closing_notes();

// host_faults.cpp
void catch_host_faults();

}  // namespace pmpp::simulator
