#include "grader/judge/machine.hpp"

#include <fmt/core.h>

#include <future>

#include "grader/analysis/measurement_cache.hpp"
#include "grader/sandbox/sandbox.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/host.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/quota.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/exercise_module.hpp"
#include "grader/toolchain/libraries.hpp"
#include "grader/toolchain/setup_faults.hpp"
#include "grader/toolchain/simulator_layer.hpp"
#include "grader/worker/mpirun.hpp"
#include "grader/worker/together.hpp"

namespace pmpp {
namespace {

fs::path last_gpu_file(const Toolkit& toolkit) {
  return cache_folder() / "gpus" / gpu_identity(toolkit);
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

std::unique_ptr<worker::Client> start_client(const Toolkit& toolkit, bool uses_gpu) {
  worker::Client::Guard guard;
  if (const Sandbox* sandbox = toolkit.sandbox) {
    guard = {[=](Command command) { return sandbox->worker(std::move(command), uses_gpu); },
             std::bind_front(&Sandbox::is_overrun, sandbox)};
  }
  return std::make_unique<worker::Client>(toolkit.environment, std::move(guard));
}

fs::path within_reach(const Toolkit& toolkit, const fs::path& built) {
  return toolkit.sandbox != nullptr ? toolkit.sandbox->admit(built) : built;
}

worker::Gpu start_on_gpu(const Toolkit& toolkit, worker::Client& client, int rank,
                         const std::function<void(int)>& on_capability = {}) {
  worker::Gpu gpu =
      as_setup(client, [&] { return client.start({{toolkit.runtime}, false, rank}); });
  if (on_capability) on_capability(gpu.capability);
  const fs::path kernels = within_reach(toolkit, build_support_kernels(toolkit, gpu.capability));
  as_setup(client, [&] { return client.ask<worker::Done>(worker::LoadSupport{kernels}); });
  return gpu;
}

worker::Start simulator_start(const Toolkit& toolkit) {
  return {{simulator_library(), within_reach(toolkit, build_simulator_layer(toolkit))}, true};
}

void join_ranks(const std::vector<worker::Client*>& clients, const fs::path& library) {
  try {
    worker::ask_together(clients,
                         std::vector<worker::Request>(clients.size(), worker::Join{library}), {});
  } catch (const worker::Stopped& stopped) {
    const std::string printed = clients[std::max(stopped.rank, 0)]->take_output().beginning;
    throw Error(fmt::format("MPI does not start. {}", trim(printed.substr(0, 600))),
                "See whether other MPI programs run on this machine.");
  }
}

}  // namespace

StartedWorker start_gpu_worker(const Toolkit& toolkit,
                               const std::function<void(int)>& on_capability) {
  // The driver starts no more in a second if it is given more, but all of them are ready later.
  static Quota starts(3);
  const Quota::Claim turn(starts, 1);
  const TimedStep step("start a GPU worker");
  StartedWorker started{start_client(toolkit, true)};
  try {
    started.gpu = start_on_gpu(toolkit, *started.client, 0, on_capability);
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove(last_gpu_file(toolkit), ignored);
    throw;
  }
  if (last_seen_capability(toolkit) != started.gpu.capability) {
    write_file(last_gpu_file(toolkit), std::to_string(started.gpu.capability));
  }
  return started;
}

StartedWorker start_simulator_worker(const Toolkit& toolkit) {
  const worker::Start start = simulator_start(toolkit);
  StartedWorker started{start_client(toolkit, false)};
  as_setup(*started.client, [&] { return started.client->start(start); });
  return started;
}

StartedWorker start_ranks(const Toolkit& toolkit, int ranks, bool simulated) {
  if (toolkit.sandbox != nullptr && toolkit.sandbox->confines()) {
    throw Error(
        "MPI's ranks need the network and other processes, which the sandbox forbids.",
        "Grade this exercise on a machine that is thrown away afterwards, with --disposable.");
  }
  const fs::path library = build_ranks_library(toolkit, simulated);
  const worker::Start start = simulated ? simulator_start(toolkit) : worker::Start{};
  auto clients =
      worker::start_with_mpirun(find_library(toolkit, "mpi").launcher, ranks, toolkit.environment);
  std::vector<worker::Client*> all;
  std::vector<std::future<worker::Gpu>> starting;
  for (int rank = 0; rank < ranks; ++rank) {
    worker::Client& client = *all.emplace_back(clients[rank].get());
    starting.push_back(std::async(std::launch::async, [&, rank] {
      return simulated ? as_setup(client, [&] { return client.start(start); })
                       : start_on_gpu(toolkit, client, rank);
    }));
  }
  worker::Gpu gpu = starting.front().get();
  for (int rank = 1; rank < ranks; ++rank) starting[rank].get();
  join_ranks(all, library);
  StartedWorker started{std::move(clients.front()), std::move(gpu)};
  clients.erase(clients.begin());
  started.other_ranks = std::move(clients);
  return started;
}

bool renew(StartedWorker& worker, bool vacate) {
  try {
    worker.gpu = worker.client->ask<worker::Gpu>(worker::Renew{vacate}, {5, 5});
  } catch (const Error&) {
    return false;
  } catch (const worker::Stopped&) {
    return false;
  }
  worker.client->take_output();
  worker.is_used = worker.is_used || vacate;
  return true;
}

std::string gpu_identity(const Toolkit& toolkit) {
  constexpr std::string_view setting = "CUDA_VISIBLE_DEVICES=";
  std::string visible = environment_value("CUDA_VISIBLE_DEVICES");
  for (const std::string& given : toolkit.environment) {
    if (given.starts_with(setting)) visible = given.substr(setting.size());
  }
  // Under Slurm, each task's GPU may be called 0.
  return digest({host_identity(), visible.empty() ? "0" : visible.substr(0, visible.find(',')),
                 environment_value("SLURM_JOB_GPUS")});
}

std::optional<int> last_seen_capability(const Toolkit& toolkit) {
  const int capability = leading_number(read_if_present(last_gpu_file(toolkit)));
  return capability > 0 ? std::optional(capability) : std::nullopt;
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
