// Decides which uses of undefined values matter. The executor carries such values through
// registers and memory, where they are harmless until they steer the program or become its result.
#include <algorithm>
#include <set>
#include <utility>

#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/simulator/observers/memory/undefined_value.hpp"

namespace pmpp::simulator {
namespace {

class InitializationCheck final : public MemoryCheck {
 public:
  using MemoryCheck::MemoryCheck;

  [[nodiscard]] Needs needs() const override { return {.undefined_values = true}; }

  void launch_begin(const LaunchEvent& event) override {
    MemoryCheck::launch_begin(event);
    if (!was_rehearsed_) rehearsed_shadows_.clear();
    stored_now_.clear();
    shared_objects_ = event.shared_objects;
    latest_use_ = {};
  }

  void memory_access(const MemoryAccess& access) override {
    if (access.kind == AccessKind::load) return;
    std::vector<Writes::Writer>& writers = writes_to(*access.object).writers;
    if (std::ranges::find(writers, access.site.line, &Writes::Writer::line) == writers.end()) {
      writers.push_back({access.site.line, access.kind == AccessKind::atomic});
    }
  }

  void barrier_release(const BarrierRelease& release) override {
    std::uint64_t threads = 0;
    for (const BarrierArrival& arrival : release.arrivals) {
      if (arrival.expected_threads != 0) return;
      threads += std::popcount(arrival.site.lanes);
    }
    if (threads == volume(launch_.block)) return;
    for (const Object* object : shared_objects_) writes_to(*object).had_early_exits = true;
  }

  bool invalid_access(const InvalidAccess& /*access*/) override {
    access_was_dropped_ = true;
    return false;
  }

  void undefined_use(const UndefinedUse& use) override {
    if (access_was_dropped_ || use.origin == never_written) return;
    const std::tuple key(use.site.instruction, use.origin, use.object);
    if (std::exchange(latest_use_, key) == key) return;
    if (device_.origin(use.origin).is_absent_lane) return;  // a matter of synchronisation
    if (use.kind == UndefinedUse::Kind::store) {
      note_store(use);
    } else {
      note_steering(use);
    }
  }

  void launch_end(const LaunchEvent& event, Outcome outcome) override {
    if (is_rehearsal_) {
      for (const auto& [object, origin] : stored_now_) {
        rehearsed_shadows_.try_emplace(object, object->shadow);
      }
    } else if (was_rehearsed_) {
      adopt_rehearsed_shadows();
    }
    MemoryCheck::launch_end(event, outcome);
    // Only the optimised run shows whether a race lies behind them.
    if (is_rehearsal_ && outcome == Outcome::finished) return;
    for (const Use& use : std::exchange(pending_, {})) report(use);
  }

  void host_access(const HostAccess& access) override {
    // The grader's own poisoning of an output, or read of scratch, has no line of the student's.
    if (access.object->kind == ObjectKind::argument && access.where.line == 0 &&
        !access.is_compared)
      return;
    if (access.kind == HostAccess::Kind::write || access.kind == HostAccess::Kind::fill) {
      Writes& writes = writes_to(*access.object);
      if (access.offset + access.size <= writes.host_end) return;
      writes.host_end = access.offset + access.size;
      writes.host_line = access.where;
    } else if (access.reaches_host) {
      examine_copy(access);
    }
  }

  /// A whole program that fetches nothing leaves its results in global memory.
  void finish() override {
    if (!device_.settings().is_whole_program || host_saw_results_) return;
    for (const auto& [key, store] : stores_) {
      if (is_record(*store.object)) continue;
      report({store.origin, store.where, "ends up in " + name_of(*store.object)});
    }
  }

 private:
  struct Use {
    OriginId origin;
    SourceLine where;
    std::string fate;
    Severity severity = Severity::error;
  };
  struct Store {
    OriginId origin;
    const Object* object;
    SourceLine where;
  };

  Writes& writes_to(const Object& object) {
    if (object.id >= writes_.size()) writes_.resize(object.id + 1);
    return writes_[object.id];
  }

  std::string name_of(const Object& object) {
    return subject(names_.view(object, 0, nullptr), object);
  }

  /// Whether stores to it may be of padding, as far as we know.
  bool is_record(const Object& object) {
    const ObjectView view = names_.view(object, 0, nullptr);
    return view.is_record || view.element_bytes == 0;
  }

  /// A branch or address. Libraries branch on padding whose result is then dropped (sinf does,
  /// and a block-wide maximum), and the optimiser inlines them and evaluates conditions early.
  void note_steering(const UndefinedUse& use) {
    if (was_rehearsed_ || use.site.instruction->is_library) return;
    if (std::ranges::count(pending_, use.origin, &Use::origin) != 0) return;
    const bool is_branch = use.kind == UndefinedUse::Kind::branch;
    pending_.push_back({use.origin, use.site.line->where,
                        is_branch ? "decides a condition" : "is used in an index or pointer",
                        is_rehearsal_ ? Severity::error : Severity::note});
  }

  /// A store counts once the host can see it.
  void note_store(const UndefinedUse& use) {
    const Object& object = *use.object;
    stored_now_.emplace(&object, use.origin);
    if (was_rehearsed_) return;
    const Store store{use.origin, &object, use.site.line->where};
    if (!stores_.try_emplace({object.id, use.origin}, store).second) return;
    origins_.try_emplace(use.origin, store);
    if (object.is_host_accessible() && !is_record(object)) {
      pending_.push_back(
          {use.origin, store.where, "ends up in " + name_of(object), severity_on_host()});
    }
  }

  /// The optimiser gives an undefined variable whatever value suits it, and merges defined values
  /// with undefined ones. So the -G run says which of the bytes that a launch stored are undefined.
  void adopt_rehearsed_shadows() {
    const auto shadow_of = [&](const Object* object) -> std::vector<OriginId>& {
      return device_.memory().find(object->address)->shadow;
    };
    for (const auto& [object, origin] : stored_now_) {
      if (!object->shadow.empty()) std::ranges::replace(shadow_of(object), origin, defined_value);
    }
    for (const auto& [object, rehearsed] : rehearsed_shadows_) {
      if (object->freed || rehearsed.empty()) continue;
      std::vector<OriginId>& shadow = shadow_of(object);
      shadow.resize(rehearsed.size(), defined_value);
      for (std::size_t i = 0; i < rehearsed.size(); ++i) {
        if (rehearsed[i] > never_written) shadow[i] = rehearsed[i];
      }
    }
  }

  /// An exercise is judged by its outputs; what else its host code fetches may go unused.
  [[nodiscard]] Severity severity_on_host() const {
    return device_.settings().is_whole_program ? Severity::error : Severity::note;
  }

  void examine_copy(const HostAccess& access) {
    host_saw_results_ = true;
    const Object& object = *access.object;
    if (object.shadow.empty() || origins_.empty()) return;
    const ObjectView view = names_.view(object, static_cast<std::int64_t>(access.offset), nullptr);
    const auto first = find_undefined_element(access, view, true);
    if (!first) return;
    const OriginId state = *std::find_if(&object.shadow[*first], object.shadow.data() + object.size,
                                         [](OriginId each) { return each > never_written; });
    const auto known = origins_.find(state);
    if (known == origins_.end()) return;
    const auto direct = stores_.find({object.id, state});
    const Store& store = direct != stores_.end() ? direct->second : known->second;
    const std::string element = element_subject(view, object, static_cast<std::int64_t>(*first),
                                                static_cast<std::uint32_t>(view.element_bytes));
    report({store.origin, store.where,
            access.is_compared ? "ends up in the output, at " + element
                               : "ends up in " + element + ", which the host copies back",
            access.is_compared ? Severity::error : severity_on_host()});
  }

  /// Reads on one line are one bug, and so are reads of one object.
  void report(const Use& use) {
    const Origin& origin = device_.origin(use.origin);
    // Libraries copy their own padding about, in memory that has no name.
    if (follows_error() || (!origin.line->is_students &&
                            (origin.object == nullptr || origin.object->space != Space::global)))
      return;
    std::set<const void*>& known = use.severity == Severity::error ? accused_ : noted_;
    const auto is_known = [&](const void* place) {
      return place != nullptr && (known.contains(place) || accused_.contains(place));
    };
    if (is_known(origin.line) || is_known(origin.object)) return;
    Finding finding =
        explain(origin, origin.object != nullptr ? writes_to(*origin.object) : Writes{}, use.where,
                use.fate, names_);
    finding.severity = use.severity;
    known.insert({origin.line, origin.object});
    device_.report().findings.push_back(std::move(finding));
  }

  std::vector<Writes> writes_;  // by object
  std::vector<Use> pending_;    // until the launch ends, when any race behind them is known
  std::tuple<const Instruction*, OriginId, const Object*> latest_use_;
  std::span<Object* const> shared_objects_;
  std::set<std::pair<const Object*, OriginId>> stored_now_;  // by the running launch
  std::map<const Object*, std::vector<OriginId>> rehearsed_shadows_;
  std::map<std::pair<std::uint32_t, OriginId>, Store> stores_;  // by object and shadow
  std::map<OriginId, Store> origins_;                           // by shadow
  std::set<const void*> accused_;                               // lines and objects
  std::set<const void*> noted_;
  bool access_was_dropped_ = false;
  bool host_saw_results_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_initialization_check(Device& device) {
  return std::make_unique<InitializationCheck>(device);
}

}  // namespace pmpp::simulator
