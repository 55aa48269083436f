#pragma once

#include <memory>
#include <optional>

#include "grader/toolchain/toolkit.hpp"
#include "grader/worker/client.hpp"

// Starting workers. Whatever goes wrong here is the machine's fault, and is thrown as an Error with
// its cause and remedy.
namespace pmpp {

enum class DeviceChoice { automatic, gpu, simulator };

struct StartedWorker {
  std::unique_ptr<worker::Client> client;
  worker::Gpu gpu;                                           // empty on the simulator
  std::vector<std::unique_ptr<worker::Client>> other_ranks;  // `client` is rank 0
  bool is_used = false;                                      // by an earlier file
};

/// The worker has run a known-good kernel on the GPU. `on_capability` hears of it before that.
StartedWorker start_gpu_worker(const Toolkit& toolkit,
                               const std::function<void(int)>& on_capability = {});
StartedWorker start_simulator_worker(const Toolkit& toolkit);
/// One such worker for each rank of an MPI job.
StartedWorker start_ranks(const Toolkit& toolkit, int ranks, bool simulated);

/// False unless the GPU worker is as good as new. It may have waited through the machine's sleep,
/// or, if `vacate`, have run a module.
bool renew(StartedWorker& worker, bool vacate);

/// The compute capability of the GPU that this machine last had, so that a build can begin while
/// CUDA is still starting.
std::optional<int> last_seen_capability(const Toolkit& toolkit);

/// Differs between the GPUs that workers of this toolkit may get.
std::string gpu_identity(const Toolkit& toolkit);

/// A quick look, which does not prove that a GPU works.
bool has_gpu_driver();

/// Measured once for each machine.
worker::Ceilings ceilings_of(StartedWorker& worker);

}  // namespace pmpp
