#include "grader/judge/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "grader/estimate/kernel_time.hpp"
#include "grader/simulator/abi/device.hpp"

namespace pmpp {
namespace {

// As on a GPU, where a slower case is left out.
constexpr double longest_seconds = 0.25;

// A grid that did not grow, and that fills the simulator's few SMs evenly and no more than once, is
// taken to have been sized from the device.
void fit_grid(KernelLoad& load, const GpuModel& model) {
  namespace simulated = simulator::device;
  const double per_sm = load["blocks"] / load["launches"] / simulated::multiprocessors;
  if (per_sm != std::floor(per_sm) || per_sm > simulated::blocks_per_multiprocessor) return;
  for (const char* name : {"blocks", "warps", "threads"}) {
    load.counts[name] *=
        static_cast<double>(model.gpu.multiprocessors) / simulated::multiprocessors;
  }
}

worker::Transfers estimate_transfers(const Instance& instance, const Work& target,
                                     const GpuModel& model) {
  double in_bytes = 0;
  double out_bytes = 0;
  for (const ArgumentData& argument : instance.arguments()) {
    if (argument.is_array_input()) in_bytes += argument.bytes();
    if (argument.is_compared()) out_bytes += argument.bytes();
  }
  const double scale = target.bytes / instance.planned().work.bytes;
  return {model.launch_seconds + scale * in_bytes / model.in_bytes_per_second,
          model.launch_seconds + scale * out_bytes / model.out_bytes_per_second};
}

}  // namespace

double estimate_kernels(const CountedCall& smaller, const CountedCall& larger, const Work& target,
                        const GpuModel& model) {
  double total = 0;
  for (KernelLoad& load : extrapolate(smaller, larger, target)) {
    fit_grid(load, model);
    total += estimate_seconds(load, model);
  }
  return total;
}

std::optional<Performance> estimate_performance(const Submission& submission, const Trial& trial,
                                                const GpuModel& model, const Case* size) {
  const std::vector<Trial::Counted>& counted = trial.outcome().counted;
  if (counted.empty()) return std::nullopt;
  const Case& first = *counted.front().planned;
  const Trial::Counted* largest = &counted.front();
  for (const Trial::Counted& call : counted) {
    if (call.planned->shape.variant == first.shape.variant &&
        call.planned->effort() > largest->planned->effort()) {
      largest = &call;
    }
  }
  const CountedCall smaller{first.work, counted.front().launches};
  const CountedCall larger{largest->planned->work, largest->launches};

  const Case* target = nullptr;
  double seconds = 0;
  const auto consider = [&](const Case& planned) {
    // How the counts grow says nothing of sizes below both calls; those are taken in proportion.
    const bool is_below = planned.effort() < first.effort();
    const double kernels =
        estimate_kernels(smaller, is_below ? smaller : larger, planned.work, model);
    // Extrapolated counts can fall short of the bytes that any solution must move.
    const double least = planned.work.bytes / model.memory_bytes_per_second;
    const double total = model.launch_seconds + std::max(kernels, least);
    if (target != nullptr && (total > longest_seconds || !fits_host_memory(planned))) return;
    target = &planned;
    seconds = total;
  };
  consider(size != nullptr ? *size : *largest->planned);
  const std::vector<Shape>& ladders = submission.exercise.task.description.large;
  const bool is_timed =
      ladders.empty() || std::ranges::count(ladders, first.shape.variant, &Shape::variant) > 0;
  const std::string& variant = is_timed ? first.shape.variant : ladders.front().variant;
  for (const Case& planned : submission.cases.cases()) {
    if (size == nullptr && planned.tier == Tier::large && planned.shape.variant == variant)
      consider(planned);
  }

  Performance performance{
      .case_name = target->name,
      .work = target->work,
      .host = cpu_baseline(submission.cases, *target),
      .gpu_name = model.gpu.name,
      .estimated = true,
      .transfers =
          estimate_transfers(submission.cases.get(*largest->planned).instance, target->work, model),
      .solve_copies = submission.exercise.task.host_pointers,
      .ceilings = model.ceilings()};
  if (performance.solve_copies) {
    seconds += performance.transfer_seconds();
    performance.transfers = {};
  }
  performance.gpu = {seconds, seconds, seconds, 0};
  return performance;
}

}  // namespace pmpp
