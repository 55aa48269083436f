// Finds the line that changed an input of `solve`. An input that is restored in time is fine.
#include <algorithm>
#include <cstring>

#include "grader/simulator/observers/memory/checks.hpp"

namespace pmpp::simulator {
namespace {

class InputCheck final : public MemoryCheck {
 public:
  using MemoryCheck::MemoryCheck;

  void memory_access(const MemoryAccess& access) override {
    if (!access.object->read_only || access.kind == AccessKind::load || is_rehearsal_) return;
    const bool is_first = !inputs_.contains(access.object->id);
    Input& input = input_of(*access.object);
    if (is_first && access.kind == AccessKind::atomic) {  // it has already landed
      for (unsigned lane = warp_size; lane-- > 0;) {
        if (!has_lane(access.site.lanes, lane)) continue;
        std::memcpy(&input.original[access.offsets[lane]], access.previous + lane * access.stride,
                    access.size);
      }
    }
    for (const unsigned lane : EachLane{access.site.lanes}) {
      const std::uint32_t offset = access.offsets[lane];
      if (std::memcmp(access.stored + lane * access.stride, &input.original[offset], access.size) ==
          0) {
        continue;
      }
      if (std::ranges::count(input.changes, access.site.line, &Change::line) != 0) return;
      Site site = access.site;
      site.lanes = lane_bit(lane);
      input.changes.push_back({site.line, offset, access.size, finding_at(launch_, site)});
      return;
    }
  }

  void host_access(const HostAccess& access) override {
    const bool writes =
        access.kind == HostAccess::Kind::write || access.kind == HostAccess::Kind::fill;
    if (!access.object->read_only || !writes) return;
    std::vector<Change>& changes = input_of(*access.object).changes;
    constexpr std::size_t most_changes = 256;
    if (changes.size() < most_changes) {
      changes.push_back({nullptr, access.offset, access.size, {.where = access.where}});
    }
  }

  void finish() override {
    for (const auto& [id, input] : inputs_) {
      const Object& object = device_.memory().objects()[id];
      if (object.freed || input.changes.empty()) continue;
      const Change everything{nullptr, 0, object.size, input.changes.front().place};
      const auto lasting = std::ranges::find_if(input.changes, [&](const Change& change) {
        return first_difference(object, input, change).has_value();
      });
      const Change& change = lasting != input.changes.end() ? *lasting : everything;
      if (const auto offset = first_difference(object, input, change)) {
        report(object, *offset, change.place);
      }
    }
  }

 private:
  /// The first time that a line, or one host call, changed an input.
  struct Change {
    const Line* line;
    std::uint64_t offset;
    std::uint64_t size;
    Finding place;
  };
  struct Input {
    std::vector<std::byte> original;
    std::vector<Change> changes;
  };

  Input& input_of(const Object& object) {
    const auto [place, is_new] = inputs_.try_emplace(object.id);
    if (is_new) place->second.original.assign(object.data, object.data + object.size);
    return place->second;
  }

  static std::optional<std::uint64_t> first_difference(const Object& object, const Input& input,
                                                       const Change& change) {
    for (std::uint64_t at = change.offset; at < change.offset + change.size; ++at) {
      if (object.data[at] != input.original[at]) return at;
    }
    return {};
  }

  void report(const Object& object, std::uint64_t offset, Finding finding) {
    const auto place = static_cast<std::int64_t>(offset);
    const ObjectView view = names_.view(object, place, nullptr);
    finding.kind = "input-changed";
    finding.cause = "input-overwritten";
    finding.variable = view.element(place, 1);
    finding.message = "This line changed " + element_subject(view, object, place, 1) + ", but " +
                      subject(view, object) + " is an input, which must come back as it was.";
    finding.advice = "The caller still needs its data. Where else could you keep working values?";
    device_.report().findings.push_back(std::move(finding));
  }

  std::map<std::uint32_t, Input> inputs_;  // by object; only those that were written
};

}  // namespace

std::unique_ptr<Observer> make_input_check(Device& device) {
  return std::make_unique<InputCheck>(device);
}

}  // namespace pmpp::simulator
