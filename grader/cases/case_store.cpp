#include "grader/cases/case_store.hpp"

#include "grader/cases/golden.hpp"
#include "grader/support/host.hpp"
#include "grader/support/timeline.hpp"

namespace pmpp {
namespace {

// The case itself, the smaller ones, and the copies of the CPU baseline or of a host-code worker.
constexpr double copies_of_a_case = 4;

}  // namespace

std::shared_ptr<const Expectation> PreparedCase::expect(const Offsets& window) const {
  constexpr std::size_t most_kept = 2;  // the calls of a case before any is timed
  const std::lock_guard lock(keeping_);
  if (const auto found = kept_.find(window); found != kept_.end()) return found->second;
  auto made = std::make_shared<const Expectation>(task_, instance, window);
  if (kept_.size() < most_kept) kept_.emplace(window, made);
  return made;
}

CaseStore::CaseStore(const Task& task, std::uint64_t seed, fs::path golden_folder)
    : task_(task),
      seed_(seed),
      golden_folder_(std::move(golden_folder)),
      cases_(plan_cases(task)),
      slots_(cases_.size()) {
  for (const Case& planned : cases_) {
    if (planned.tier == Tier::golden) get(planned);
  }
}

const PreparedCase& CaseStore::get(const Case& planned) {
  Slot& slot = slots_[&planned - cases_.data()];
  const std::lock_guard lock(slot.making);
  if (!slot.ready) make(planned, slot);
  return *slot.prepared;
}

void CaseStore::make(const Case& planned, Slot& slot) const {
  const TimedStep step("make", planned.name);
  const bool golden = planned.tier == Tier::golden;
  PreparedCase& prepared = slot.prepared.emplace(task_, planned, golden ? golden_seed : seed_);
  Instance& instance = prepared.instance;
  std::optional<Expectation>& expectation = prepared.expectation;
  if (golden) read_golden_inputs(golden_folder_, instance);
  if (planned.tier != Tier::large)
    expectation.emplace(task_, instance, instance.first_window()).tabulate();
  if (golden) read_golden_outputs(golden_folder_, instance, *expectation);
  slot.ready = true;
}

void CaseStore::prepare_ahead(Tier last) {
  std::call_once(began_, [&] {
    std::vector<const Case*> wanted;
    double bytes = 0;
    for (const Case& planned : cases_) {
      if (planned.tier > last) break;
      wanted.push_back(&planned);
      bytes += planned.work.bytes;
    }
    make_in_background(wanted);
    // Each takes longer than all the rungs below it, and parts of that use one core.
    if (!has_spare_cores() || copies_of_a_case * bytes > available_memory_bytes()) return;
    for (const Case* top : top_rungs(wanted)) make_in_background({top});
  });
}

void CaseStore::make_in_background(std::vector<const Case*> wanted) {
  ++busy_threads_;
  background_.emplace_back([this, wanted = std::move(wanted)](const std::stop_token& stop) {
    try {
      for (const Case* planned : wanted) {
        if (stop.stop_requested() || !fits_host_memory(*planned)) break;
        get(*planned);
      }
      --busy_threads_;
    } catch (const std::exception&) {
      --busy_threads_;  // whoever needs that case will meet the same failure, and report it
    }
  });
}

std::vector<const Case*> top_rungs(const std::vector<const Case*>& ascending) {
  std::vector<const Case*> tops;
  for (const Case* planned : ascending) {
    if (planned->tier != Tier::large) continue;
    const auto rung_below = std::ranges::find(
        tops, planned->shape.variant, [](const Case* earlier) { return earlier->shape.variant; });
    if (rung_below == tops.end()) {
      tops.push_back(planned);
    } else {
      *rung_below = planned;
    }
  }
  return tops;
}

bool fits_host_memory(const Case& planned) {
  return planned.tier != Tier::large ||
         copies_of_a_case * planned.work.bytes < available_memory_bytes();
}

}  // namespace pmpp
