#include "grader/judge/machine.hpp"

#include <fmt/core.h>

#include "grader/analysis/measurement_cache.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/exercise_module.hpp"
#include "grader/toolchain/setup_faults.hpp"
#include "grader/toolchain/simulator_layer.hpp"

namespace pmpp {
namespace {

fs::path last_gpu_file() {
  return cache_folder() / "gpus" /
         digest({host_identity(), environment_value("CUDA_VISIBLE_DEVICES")});
}

template <class Step>
auto as_setup(worker::Client& client, Step step) {
  try {
    return step();
  } catch (const Error& failure) {
    throw explain_setup_failure(failure.what());
  } catch (const worker::Stopped& stopped) {
    throw explain_setup_failure(fmt::format("pmpp's worker ended with status {}. {}",
                                            stopped.status.code, client.take_output().beginning));
  }
}

}  // namespace

StartedWorker start_gpu_worker(const Toolkit& toolkit) {
  StartedWorker started{std::make_unique<worker::Client>(toolkit.environment)};
  worker::Client& client = *started.client;
  try {
    started.gpu = as_setup(client, [&] { return client.start({{toolkit.runtime}}); });
    const fs::path kernels = build_support_kernels(toolkit, started.gpu.capability);
    as_setup(client, [&] { return client.ask<worker::Done>(worker::LoadSupport{kernels}); });
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove(last_gpu_file(), ignored);
    throw;
  }
  if (last_seen_capability() != started.gpu.capability) {
    write_file(last_gpu_file(), std::to_string(started.gpu.capability));
  }
  return started;
}

StartedWorker start_simulator_worker(const Toolkit& toolkit) {
  const worker::Start start{{simulator_library(), build_simulator_layer(toolkit)}, true};
  StartedWorker started{std::make_unique<worker::Client>(toolkit.environment)};
  as_setup(*started.client, [&] { return started.client->start(start); });
  return started;
}

std::optional<int> last_seen_capability() {
  const fs::path file = last_gpu_file();
  if (!fs::exists(file)) return std::nullopt;
  return leading_number(read_file(file));
}

bool has_gpu_driver() {
  return fs::exists("/dev/nvidiactl") || fs::exists("/dev/dxg");  // the second on WSL2
}

worker::Ceilings ceilings_of(StartedWorker& started) {
  const std::vector<double> figures = measure_once("ceilings " + started.gpu.name, 2, [&] {
    const auto ceilings = as_setup(*started.client, [&] {
      return started.client->ask<worker::Ceilings>(worker::MeasureCeilings{});
    });
    return std::vector{ceilings.bytes_per_second, ceilings.flops_per_second};
  });
  return {figures[0], figures[1]};
}

}  // namespace pmpp
