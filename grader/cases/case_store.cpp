#include "grader/cases/case_store.hpp"

#include "grader/cases/golden.hpp"
#include "grader/support/host.hpp"
#include "grader/support/timeline.hpp"

namespace pmpp {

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
  slot.prepared.emplace(PreparedCase{Instance(task_, planned, golden ? golden_seed : seed_)});
  auto& [instance, expectation] = *slot.prepared;
  if (golden) read_golden_inputs(golden_folder_, instance);
  if (planned.tier != Tier::large)
    expectation.emplace(task_, instance, instance.first_window()).tabulate();
  if (golden) read_golden_outputs(golden_folder_, instance, *expectation);
  slot.ready = true;
}

void CaseStore::prepare_ahead(Tier last) {
  if (background_.joinable()) return;
  background_ = std::jthread([this, last](const std::stop_token& stop) {
    try {
      for (const Case& planned : cases_) {
        if (stop.stop_requested() || planned.tier > last || !fits_host_memory(planned)) return;
        get(planned);
      }
    } catch (const std::exception&) {
      return;  // whoever needs that case will meet the same failure, and report it
    }
  });
}

// The case itself, the smaller ones, and the copies of the CPU baseline or of a host-code worker.
bool fits_host_memory(const Case& planned) {
  return planned.tier != Tier::large || 4 * planned.work.bytes < available_memory_bytes();
}

}  // namespace pmpp
