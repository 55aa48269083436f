// The loader resolves the student's CUDA calls to these definitions, because a program's own
// symbols come before any library's. They note what happens and pass the call on.
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "grader/worker/child/cuda.hpp"
#include "grader/worker/child/watch.hpp"

namespace pmpp::worker {

Watch& watch() {
  static Watch state;
  return state;
}

struct Dim3 {
  unsigned x, y, z;
};

// The start of cudaLaunchConfig_t.
struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  void* stream;
};

namespace {

void* runtime_function(const char* name) {
  void* function = cuda::runtime().find(name);
  if (function != nullptr) return function;
  Activity& activity = *watch().activity;
  std::strncpy(activity.missing_function, name, sizeof activity.missing_function - 1);
  _exit(1);
}

template <class... Arguments>
int pass_on(void* function, Arguments... arguments) {
  const InsideRuntime waiting;
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

// False for the worker's own kernels, which come this way too.
bool note_work(const void* stream) {
  thread_local const bool on_main_thread = gettid() == getpid();
  if (!watch().inside_solve) {
    if (!on_main_thread) add(watch().activity->late_calls, 1);
    return false;
  }
  if (stream != nullptr) add(watch().activity->side_stream_calls, 1);
  return true;
}

bool is_capturing(void* stream) {
  int status = 0;
  return stream != nullptr && cuda::call("cudaStreamIsCapturing", stream, &status) == 0 &&
         status != 0;
}

bool is_traced(void* stream) {
  return watch().inside_solve && watch().trace && !is_capturing(stream);
}

template <class Launch>
int watch_launch(const void* kernel, const LaunchShape& shape, Launch launch) {
  if (!note_work(shape.stream)) return launch();
  if (watch().skip_launches) return 0;
  add(watch().activity->launches, 1);
  const int error =
      is_traced(shape.stream) ? watch().trace->launch(kernel, shape.stream, launch) : launch();
  auto& failed = watch().activity->failed_launch;
  if (error != 0 && failed.error == 0) {
    failed = {error,
              {shape.grid.x, shape.grid.y, shape.grid.z},
              {shape.block.x, shape.block.y, shape.block.z},
              shape.shared_bytes};
  }
  return error;
}

bool is_in_output(const void* pointer) {
  return std::ranges::any_of(watch().outputs, [&](std::span<const std::byte> output) {
    return pointer >= output.data() && pointer < output.data() + output.size();
  });
}

// The stated direction does not settle it: CUDA also accepts "default", and some wrong ones.
void note_copy(const void* to, const void* from, std::size_t bytes, int direction, void* stream) {
  if (!note_work(stream) || is_in_output(from)) return;
  constexpr int device_to_device = 3;
  if (direction == cuda::device_to_host ||
      (direction != device_to_device && cuda::is_device_memory(from) &&
       !cuda::is_device_memory(to))) {
    add(watch().activity->bytes_to_host, bytes);
  }
}

template <class Copy>
int watch_copy(const void* to, const void* from, std::size_t bytes, int direction, void* stream,
               Copy copy) {
  note_copy(to, from, bytes, direction, stream);
  if (!is_traced(stream)) return copy();
  const bool to_device = cuda::is_device_memory(to);
  if (to_device == cuda::is_device_memory(from)) return copy();
  return watch().trace->copy(to_device, bytes, stream, copy);
}

enum class Kind { pooled, device, host_visible };

template <class Allocate>
int watch_allocation(void** pointer, std::size_t bytes, Kind kind, Allocate allocate) {
  Watch& state = watch();
  const std::lock_guard lock(state.allocation_mutex);
  if (bytes > state.allowance_bytes - std::min(state.allocated_bytes, state.allowance_bytes)) {
    state.activity->refused_bytes = bytes;
    return cuda::out_of_memory;
  }
  int error = 0;
  if (kind == Kind::pooled && state.pool && pointer != nullptr && bytes > 0) {
    const InsideRuntime waiting;
    *pointer = state.pool->allocate(bytes);
    if (*pointer == nullptr) error = cuda::call("cudaPeekAtLastError");
  } else {
    error = allocate();
  }
  if (error == cuda::out_of_memory) add(state.activity->gpu_memory_ran_out, 1);
  if (error != 0 || bytes == 0) return error;
  state.allocated_bytes += bytes;
  state.allocations[*pointer] = bytes;
  if (kind == Kind::host_visible) add(state.activity->host_visible_bytes, bytes);
  return 0;
}

// True if the memory was the pool's, so that the runtime has nothing to free.
bool note_release(const void* pointer, bool in_flight) {
  Watch& state = watch();
  const std::lock_guard lock(state.allocation_mutex);
  if (const auto entry = state.allocations.extract(pointer))
    state.allocated_bytes -= entry.mapped();
  return state.pool && state.pool->release(pointer, in_flight);
}

}  // namespace

#define PASS_ON(...)                                      \
  [&, name = __func__] {                                  \
    static void* const function = runtime_function(name); \
    return pass_on(function __VA_OPT__(, ) __VA_ARGS__);  \
  }

#define KERNEL_LAUNCH(name)                                                                 \
  int name(const void* kernel, Dim3 grid, Dim3 block, void** arguments, std::size_t shared, \
           void* stream) {                                                                  \
    return watch_launch(kernel, {grid, block, shared, stream},                              \
                        PASS_ON(kernel, grid, block, arguments, shared, stream));           \
  }

// With a per-thread default stream, CUDA's headers add a suffix to these functions' names.
#define STREAM_FUNCTIONS(blocking, queued)                                                        \
  KERNEL_LAUNCH(cudaLaunchKernel##queued)                                                         \
  KERNEL_LAUNCH(__cudaLaunchKernel##queued)                                                       \
  KERNEL_LAUNCH(cudaLaunchCooperativeKernel##queued)                                              \
  int cudaLaunchKernelExC##queued(const LaunchShape* shape, const void* kernel, void** values) {  \
    return watch_launch(kernel, *shape, PASS_ON(shape, kernel, values));                          \
  }                                                                                               \
  int cudaGraphLaunch##queued(void* graph, void* stream) {                                        \
    return watch_launch(nullptr, {.stream = stream}, PASS_ON(graph, stream));                     \
  }                                                                                               \
  int cudaMemcpy##blocking(void* to, const void* from, std::size_t bytes, int direction) {        \
    return watch_copy(to, from, bytes, direction, nullptr, PASS_ON(to, from, bytes, direction));  \
  }                                                                                               \
  int cudaMemcpyAsync##queued(void* to, const void* from, std::size_t bytes, int direction,       \
                              void* stream) {                                                     \
    return watch_copy(to, from, bytes, direction, stream,                                         \
                      PASS_ON(to, from, bytes, direction, stream));                               \
  }                                                                                               \
  int cudaMemcpy2D##blocking(void* to, std::size_t to_pitch, const void* from,                    \
                             std::size_t from_pitch, std::size_t width, std::size_t height,       \
                             int direction) {                                                     \
    return watch_copy(to, from, width * height, direction, nullptr,                               \
                      PASS_ON(to, to_pitch, from, from_pitch, width, height, direction));         \
  }                                                                                               \
  int cudaMemcpy2DAsync##queued(void* to, std::size_t to_pitch, const void* from,                 \
                                std::size_t from_pitch, std::size_t width, std::size_t height,    \
                                int direction, void* stream) {                                    \
    return watch_copy(to, from, width * height, direction, stream,                                \
                      PASS_ON(to, to_pitch, from, from_pitch, width, height, direction, stream)); \
  }                                                                                               \
  int cudaStreamSynchronize##queued(void* stream) {                                               \
    return PASS_ON(stream)();                                                                     \
  }                                                                                               \
  int cudaMallocAsync##queued(void** pointer, std::size_t bytes, void* stream) {                  \
    const Kind kind = watch().pool && !is_capturing(stream) ? Kind::pooled : Kind::device;        \
    return watch_allocation(pointer, bytes, kind, PASS_ON(pointer, bytes, stream));               \
  }                                                                                               \
  int cudaFreeAsync##queued(void* pointer, void* stream) {                                        \
    return note_release(pointer, true) ? 0 : PASS_ON(pointer, stream)();                          \
  }

#pragma GCC visibility push(default)
extern "C" {

STREAM_FUNCTIONS(, )
STREAM_FUNCTIONS(_ptds, _ptsz)

int cudaDeviceSynchronize() {
  return PASS_ON()();
}

int cudaEventSynchronize(void* event) {
  return PASS_ON(event)();
}

// A real reset would take the worker's own memory with it.
int cudaDeviceReset() {
  add(watch().activity->device_resets, 1);
  return cudaDeviceSynchronize();
}

int cudaMalloc(void** pointer, std::size_t bytes) {
  return watch_allocation(pointer, bytes, Kind::pooled, PASS_ON(pointer, bytes));
}

int cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return watch_allocation(pointer, bytes, Kind::host_visible, PASS_ON(pointer, bytes, flags));
}

int cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return watch_allocation(pointer, bytes, Kind::host_visible, PASS_ON(pointer, bytes, flags));
}

int cudaMallocHost(void** pointer, std::size_t bytes) {
  return watch_allocation(pointer, bytes, Kind::host_visible, PASS_ON(pointer, bytes));
}

int cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  return watch_allocation(pointer, width * height, Kind::device,
                          PASS_ON(pointer, pitch, width, height));
}

// Programs rely on cudaFree waiting for the device.
int cudaFree(void* pointer) {
  return note_release(pointer, false) ? cudaDeviceSynchronize() : PASS_ON(pointer)();
}

int cudaFreeHost(void* pointer) {
  note_release(pointer, false);
  return PASS_ON(pointer)();
}
}
#pragma GCC visibility pop

}  // namespace pmpp::worker
