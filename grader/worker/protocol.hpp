#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "grader/findings/finding.hpp"

// What pmpp and its worker say to each other. Each request gets one reply. Nothing here holds an
// expected value or the seed, and pmpp treats every reply as coming from the student.
namespace pmpp::worker {

inline constexpr int channel_descriptor = 3;

/// The MPI or NCCL call that a rank is in, or was in last.
struct Communication {
  std::uint64_t changes = 0;  // odd while it is in the call
  char call[32] = {};
  int peer = -1;  // negative unless it waits for one rank
  int line = 0;   // known on the simulator
  char file[256] = {};
  char error[256] = {};  // why the call ended the process
};

/// The student's CUDA calls during one call of `solve`. It lives in shared memory, so that pmpp
/// can read it while the worker hangs and after it has died.
struct Activity {
  std::uint64_t inside_runtime = 0;  // threads that wait in a CUDA call
  std::uint64_t launches = 0;
  std::uint64_t bytes_to_host = 0;       // copied from the device, an output's bytes aside
  std::uint64_t host_visible_bytes = 0;  // allocated as managed or pinned memory
  std::uint64_t side_stream_calls = 0;
  std::uint64_t late_calls = 0;  // by another thread, after `solve` returned
  std::uint64_t device_resets = 0;
  std::uint64_t refused_bytes = 0;  // an allocation past the student's allowance
  std::uint64_t gpu_memory_ran_out = 0;
  struct {
    int error = 0;
    Index3 grid{};
    Index3 block{};
    std::uint64_t shared_bytes = 0;
  } failed_launch;
  char missing_function[64] = {};  // one that this runtime does not provide
  Communication communication;
};

struct Gpu {
  std::string name;
  int capability = 0;  // 90 for 9.0
  int multiprocessors = 0;
  int driver_version = 0;  // 13000 for CUDA 13.0
  bool has_watchdog = false;
  bool is_exclusive = false;  // to one process at a time
  std::uint64_t memory_bytes = 0;
  std::uint64_t free_bytes = 0;
  std::uint64_t l2_bytes = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int shared_bytes_per_multiprocessor = 0;
  int count = 0;  // of the GPUs in this machine
};

struct Ceilings {
  double bytes_per_second = 0;  // of a copy, reads and writes both counted
  double flops_per_second = 0;  // of FP32 fused multiply-adds
};

/// Comes with the Activity's descriptor. On a GPU the reply describes it.
struct Start {
  std::vector<std::string> libraries;  // loaded in order; the last one is the CUDA runtime
  bool simulated = false;
  int rank = 0;  // ranks take the GPUs in turn
};

/// Loads the ranks' library, and starts MPI. All ranks must be asked together.
struct Join {
  std::string path;
};

/// Loads support.cu and runs its known-good kernel.
struct LoadSupport {
  std::string path;
};

struct MeasureCeilings {};

struct LoadModule {
  std::string path;
  std::string simulation;  // SimulationSettings, as text
};

struct StagedArgument {
  std::string name;
  std::uint64_t element_bytes = 0;
  std::uint64_t count = 0;
  bool is_scalar = false;
  std::uint64_t scalar_bits = 0;
  bool filled = false;    // has contents to start from
  bool compared = false;  // is read back
  bool read_only = false;
  std::uint64_t first = 0;  // where a rank's `count` elements begin in the whole array
};

/// Comes with a descriptor for the contents of each filled argument, and then one to receive each
/// compared argument.
struct Stage {
  std::vector<StagedArgument> arguments;
  bool host_pointers = false;
  std::uint64_t allowance_bytes = 0;  // what the student may have allocated at once
  bool pinned = false;
  bool has_cores = true;  // to itself, for copying the contents
};

struct Call {
  std::vector<std::uint64_t> offsets;  // per argument: the element of its contents to start at
  std::uint8_t poison = 0;
  bool flush_cache = false;
  bool skip_launches = false;
  std::string simulation;
  bool traced = false;
};

struct Span {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Copies parts of an argument back. They are chosen after the call, so cannot be foreseen.
struct Fetch {
  std::uint64_t argument = 0;
  std::vector<Span> spans;
};

struct MeasureTransfers {};

/// Comes with the descriptors of some arguments' contents, which go to the GPU and stay there.
struct Upload {};

/// Proves that the GPU still works, and describes it anew. With `vacate` the worker also drops what
/// it kept for its module, and fails if the module has kept or changed anything itself.
struct Renew {
  bool vacate = false;
};

using Request = std::variant<Start, LoadSupport, MeasureCeilings, LoadModule, Stage, Call, Fetch,
                             MeasureTransfers, Join, Upload, Renew>;

struct Loaded {
  std::string undefined_symbol;
  bool has_c_linkage = false;
  std::string signature;  // of `solve`, as a mangled pointer type
};

struct StrayWrite {
  std::string argument;  // empty for memory that the student allocated
  std::uint64_t buffer_bytes = 0;
  std::int64_t offset = 0;  // in bytes, from the buffer's start
};

struct ArgumentPlace {
  std::uint64_t argument = 0;
  std::uint64_t index = 0;
};

struct CallReport {
  double seconds = 0;
  int fault = 0;            // the sticky CUDA error, if any
  int unchecked_error = 0;  // what cudaGetLastError still held
  std::string error_text;   // of the fault, else of the failed launch, else the unchecked error
  std::vector<StrayWrite> stray_writes;
  std::vector<ArgumentPlace> changed_inputs;
  std::vector<ArgumentPlace> still_poisoned;
  std::string simulation;  // SimulationReport, as text
  std::string operations;  // of a traced call, as text
};

struct Transfers {
  double in_seconds = 0;
  double out_seconds = 0;
};

/// The worker's own CUDA call, or its start, failed.
struct Failure {
  std::string text;
};

struct Done {};

using Reply = std::variant<Done, Failure, Gpu, Ceilings, Loaded, CallReport, Transfers>;

std::string encode(const Request& request);
std::string encode(const Reply& reply);
Request decode_request(const std::string& text);
/// Empty if the text is no reply.
std::optional<Reply> decode_reply(const std::string& text);

}  // namespace pmpp::worker
