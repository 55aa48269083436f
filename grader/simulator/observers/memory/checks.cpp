#include "grader/simulator/observers/memory/checks.hpp"

#include <algorithm>

namespace pmpp::simulator {
namespace {

std::string coordinates(const Index3& index) {
  std::string text = std::to_string(index[0]);
  if (index[1] == 0 && index[2] == 0) return text;
  text += ", " + std::to_string(index[1]);
  if (index[2] != 0) text += ", " + std::to_string(index[2]);
  return '(' + text + ')';
}

}  // namespace

void add_memory_checks(Device& device) {
  // Causes come before their effects: a check keeps quiet about what an earlier one explains.
  device.add_observer(make_constant_check(device));
  device.add_observer(make_initialization_check(device));
  device.add_observer(make_bounds_check(device));
  device.add_observer(make_input_check(device));
  device.add_observer(make_unwritten_result_check(device));
}

void MemoryCheck::launch_begin(const LaunchEvent& event) {
  is_rehearsal_ = event.is_rehearsal;
  was_rehearsed_ &= !is_rehearsal_;
  launch_ = event.launch;
  names_.enter(launch_, device_.memory());
}

void MemoryCheck::launch_end(const LaunchEvent& event, Outcome outcome) {
  was_rehearsed_ = event.is_rehearsal && outcome == Outcome::finished;
}

bool MemoryCheck::follows_error() const {
  return std::ranges::any_of(device_.report().findings, [](const Finding& finding) {
    return finding.kind == "launch" ||
           (finding.severity == Severity::error && finding.kind != "uninitialized");
  });
}

std::optional<std::uint64_t> MemoryCheck::find_undefined_element(const HostAccess& access,
                                                                 const ObjectView& view,
                                                                 bool is_copied) {
  // Without a type, only a run that is too long to be padding counts.
  constexpr std::uint64_t longest_padding = 64;
  const std::uint64_t step =
      std::min(view.element_bytes != 0 ? view.element_bytes : longest_padding, access.size);
  const auto is_wanted = [=](OriginId state) {
    return is_copied ? state > never_written : state == never_written;
  };
  const std::uint64_t end = access.offset + access.size;
  for (std::uint64_t at = access.offset; step != 0 && at + step <= end; at += step) {
    const OriginId* states = access.object->shadow.data() + at;
    if (std::count(states, states + step, defined_value) == 0 &&
        std::any_of(states, states + step, is_wanted)) {
      return at;
    }
  }
  return {};
}

std::string thread_name(const Index3& block, const Index3& thread) {
  return "Thread " + coordinates(thread) + " of block " + coordinates(block);
}

std::string element_subject(const ObjectView& view, const Object& object, std::int64_t offset,
                            std::uint32_t size) {
  if (view.name.empty()) return "byte " + std::to_string(offset) + " of " + subject(view, object);
  return '`' + view.element(offset, size) + '`';
}

bool same_line(const SourceLine& a, const SourceLine& b) {
  return a.line == b.line && a.file == b.file;
}

}  // namespace pmpp::simulator
