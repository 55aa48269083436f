// Likely mistakes that show only at the end. Each can be meant, so each is a note.
#include <fmt/core.h>

#include <algorithm>

#include "grader/simulator/runtime/runtime.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

std::optional<Finding> suspect_count_as_size(const Object& object, std::uint64_t bytes) {
  const bool may_be_one_value = bytes == sizeof(float) || bytes == sizeof(double);
  if (may_be_one_value || (bytes * 4 != object.size && bytes * 8 != object.size)) return {};
  return Finding{
      .kind = "runtime-call",
      .cause = "count-as-size",
      .severity = Severity::note,
      .where = runtime().lines.current(),
      .message = fmt::format("{} covers only the first {} of {}: {} of its {}.", host_thread().call,
                             bytes * 4 == object.size ? "quarter" : "eighth", name_of(object),
                             format_count(bytes), counted(object.size, "byte")),
      .advice = "Sizes are in bytes. Did you pass the number of elements?",
      .related = life_of(object)};
}

// Memory that `solve` allocates once and keeps is no leak. A line that leaves some behind in two
// calls running is.
bool piles_up(const SourceLine& line) {
  Runtime& state = runtime();
  if (state.device.settings().is_whole_program) return true;
  const std::deque<Object>& objects = state.device.memory().objects();
  for (std::size_t id = state.history.first_object_before; id < state.history.first_object; ++id) {
    const SourceLine& other = objects[id].allocated_at;
    if (!objects[id].freed && other.line == line.line && other.file == line.file) return true;
  }
  return false;
}

void note_leaks() {
  const Runtime& state = runtime();
  const std::deque<Object>& objects = runtime().device.memory().objects();
  Finding leak{.kind = "leak", .cause = "never-freed", .severity = Severity::note};
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  for (std::size_t id = state.history.first_object; id < objects.size(); ++id) {
    const Object& object = objects[id];
    const SourceLine& line = object.allocated_at;
    if (object.freed || !is_programs_own(object) || line.line == 0 || !piles_up(line)) continue;
    bytes += object.size;
    if (++count == 1) leak.where = line;
    const auto is_here = [&](const SourceLine& other) {
      return other.line == line.line && other.file == line.file;
    };
    if (!is_here(leak.where) && std::ranges::none_of(leak.related, is_here, &RelatedLine::where)) {
      leak.related.push_back({line, "also never freed"});
    }
  }
  if (count == 0) return;
  leak.message = fmt::format("{} ({}) {} never freed.", counted(count, "allocation"),
                             format_bytes(bytes), count == 1 ? "is" : "are");
  leak.advice =
      "Code that is called again and again runs out of memory this way. Pair cudaMalloc with "
      "cudaFree, and cudaMallocHost with cudaFreeHost.";
  report(std::move(leak));
}

void note_unseen_results() {
  const Runtime& state = runtime();
  const History& history = state.history;
  Finding note{.kind = "runtime-call", .severity = Severity::note, .where = history.last_launch};
  if (!state.kernel_output.empty()) {
    note.cause = "output-not-awaited";
    note.message =
        "What a kernel printed never appeared: the program ended without waiting for it.";
    note.advice =
        "A launch returns at once, and a kernel's printf shows only when the host next waits, as "
        "in cudaDeviceSynchronize.";
    report(note);
  } else if (history.input_was_sent && history.last_launch.line != 0 &&
             !history.output_may_be_seen) {
    note.cause = "result-not-copied";
    note.message =
        "Your result never left the GPU: input was copied in and a kernel ran, but nothing was "
        "copied back.";
    note.advice =
        "Kernels change only the device's copy of the data. How does the host get to see it?";
    report(note);
  }
}

}  // namespace

void note_transfer(const Object& object, Way way, std::uint64_t offset, std::uint64_t bytes) {
  History& history = runtime().history;
  if (object.is_host_accessible()) return;
  history.input_was_sent |= way == Way::to_device;
  history.output_may_be_seen |= way == Way::from_device;
  if (way == Way::within_device || object.kind == ObjectKind::variable) return;
  const auto [entry, is_first] =
      history.transfers.try_emplace({object.id, way}, ShortTransfer{bytes});
  if (is_first && offset == 0) entry->second.finding = suspect_count_as_size(object, bytes);
  if (offset + bytes > entry->second.bytes) entry->second.finding.reset();
}

void add_closing_notes() {
  Runtime& state = runtime();
  if (!state.device.settings().examine || state.context.fault != Status::success) return;
  // A kernel that read the missing part has already been told why.
  const bool is_explained =
      std::ranges::count(state.device.report().findings, "count-as-size", &Finding::cause) != 0;
  for (const auto& [key, transfer] : state.history.transfers) {
    if (transfer.finding && !is_explained) report(*transfer.finding);
  }
  // After an error, such as a failed copy or free, these would only repeat it.
  if (has_error(state.device.report().findings)) return;
  note_unseen_results();
  note_leaks();
}

}  // namespace pmpp::simulator
