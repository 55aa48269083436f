#include "grader/judge/upload_ahead.hpp"

#include "grader/judge/trial.hpp"

namespace pmpp {

void upload_ahead(StartedWorker& worker, CaseStore& store, const std::vector<const Case*>& cases,
                  const Wait& is_over) {
  if (store.task().host_pointers || !store.task().split.empty()) return;
  for (const Case* planned : cases) {
    if (!fits_with_room_to_spare(*planned, worker.gpu.free_bytes) || is_over(0)) return;
    while (!store.is_made(*planned)) {
      if (!store.is_preparing() || is_over(2)) return;
    }
    std::vector<int> descriptors;
    for (const ArgumentData& argument : store.get(*planned).instance.arguments()) {
      if (argument.is_array_input()) descriptors.push_back(argument.contents.descriptor());
    }
    try {
      worker.client->ask<worker::Done>(worker::Upload{}, {}, descriptors);
    } catch (const Error&) {
      return;  // others have taken the memory since
    } catch (const worker::Stopped&) {
      throw Error("pmpp's worker ended while it copied the inputs to the GPU.", "Try again.");
    }
  }
}

std::vector<const Case*> large_cases(const CaseStore& store) {
  std::vector<const Case*> large;
  for (const Case& planned : store.cases()) {
    if (planned.tier == Tier::large) large.push_back(&planned);
  }
  return large;
}

}  // namespace pmpp
