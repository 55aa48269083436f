#pragma once

#include <cstddef>

// The simulator's CUDA runtime, in types that no toolkit can change. This folder's .cpp files are
// compiled against the selected toolkit and only translate; ../runtime implements what is here.
#pragma GCC visibility push(default)
namespace pmpp::simulator::api {

using std::size_t;

// ---- Calls and errors

/// The values are cudaError_t's.
enum class Status {
  success = 0,
  invalid_value = 1,
  memory_allocation = 2,
  invalid_configuration = 9,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_channels = 20,
  invalid_direction = 21,
  invalid_filter = 26,
  invalid_normalization = 27,
  invalid_function = 98,
  invalid_device = 101,
  unsupported_limit = 215,
  invalid_handle = 400,
  illegal_address = 700,
  launch_out_of_resources = 701,
  launch_timeout = 702,
  assertion = 710,
  already_registered = 712,
  not_registered = 713,
  misaligned_address = 716,
  launch_failure = 719,
  cooperative_too_large = 720,
  not_supported = 801,
};

/// Most calls need a working device, and so fail for good once a kernel has faulted.
enum class Needs { device, nothing };

/// Runs `body` as the runtime call `name`, and returns its status. Whatever else is declared here
/// is for use inside `body`, unless it says otherwise, and fails by throwing.
Status call(const char* name, Needs needs, void (*body)(const void*), const void* context);

/// Fails the current call unless `condition` holds.
void require(bool condition, Status otherwise = Status::invalid_value);

/// Fails the current call as something that the simulator cannot do. `form` may narrow it down,
/// as in "with a cluster".
[[noreturn]] void refuse(const char* form = "");

/// This thread's last error. Not inside `call`.
Status last_error(bool clear);

// ---- The device

void reset_device();
size_t free_memory();
/// `limit` is a cudaLimit.
size_t& device_limit(int limit);
unsigned& device_flags();
int multiprocessors();

// ---- Streams and events. A null stream is the default one.

using Handle = void*;

Handle create_stream(unsigned flags, int priority);
void destroy_stream(Handle stream);
unsigned stream_flags(Handle stream);
int stream_priority(Handle stream);
void synchronize_device();
void synchronize_stream(Handle stream);
void wait_for_event(Handle stream, Handle event);
void run_host_function(Handle stream, void (*function)(void*), void* argument);

Handle create_event(unsigned flags);
void destroy_event(Handle event);
void record_event(Handle event, Handle stream);
void synchronize_event(Handle event);
float milliseconds_between(Handle start, Handle stop);

// ---- Memory

/// The values are cudaMemoryType's.
enum class Place { pageable, pinned, device, managed };

struct Extent {
  size_t width;  // in bytes
  size_t height = 1;
  size_t depth = 1;
};

/// The corner and layout of a box of bytes.
struct Rows {
  const void* start;
  size_t pitch;
  size_t rows_per_slice = 1;
};

/// Where a copy or fill is queued, and whether the program asked not to wait for it.
struct Queue {
  Handle stream = nullptr;
  bool asynchronous = false;
};

void* allocate(Place place, size_t bytes);
void* allocate_rows(Extent extent, size_t& pitch);
/// cudaFree, for device and managed memory.
void free_device(void* pointer);
void free_in_stream(void* pointer, Handle stream);
void free_pinned(void* pointer);
void register_host(void* pointer, size_t bytes);
void unregister_host(void* pointer);
Place place_of(const void* pointer);

/// `direction` is a cudaMemcpyKind.
void copy(Rows to, Rows from, Extent extent, int direction, Queue queue);
void fill(Rows to, int value, Extent extent, Queue queue);

// ---- Arrays and textures

/// cudaChannelFormatDesc
struct Channels {
  int bits[4];
  int kind;
};

/// What a cudaArray_t points to, and what any texture reads.
struct Texels {
  void* start;
  Channels channels;
  size_t width;   // in texels
  size_t height;  // 0 in one dimension
  size_t pitch;
};

struct Sampling {
  int address_modes[2];
  float border_color[4];
  bool linear_filter;
  bool normalized_coordinates;
  bool normalized_read;
};

size_t texel_bytes(const Channels& channels);
Handle create_array(const Channels& channels, size_t width, size_t height);
const Texels& find_array(const void* array);
void free_array(Handle array);
/// The part of an array that starts `x` bytes into row `y`; it must hold `extent`.
Rows array_rows(const void* array, size_t x, size_t y, Extent extent);
unsigned long long create_texture(const Texels& texels, const Sampling& sampling, bool linear);
void destroy_texture(unsigned long long texture);

// ---- Kernels and variables. Both are named by the address of their stand-in on the host.

Handle begin_module();
void add_kernel(Handle module, const void* kernel, const char* symbol);
/// For a __managed__ variable, `variable` is the pointer through which host code reaches it.
void add_variable(Handle module, void* variable, const char* symbol, bool managed);
void load_module(Handle module);
void remove_module(Handle module);

size_t variable_bytes(const void* variable);
/// The device address `offset` bytes into a variable.
void* variable_address(const void* variable, size_t offset = 0);

struct Dimensions {
  unsigned x, y, z;
};

struct Configuration {
  Dimensions grid;
  Dimensions block;
  size_t shared_bytes;
  Handle stream;
  bool cooperative = false;
};

/// The two halves of `<<<>>>`: the kernel's arguments are evaluated between them. Not inside
/// `call`.
void push_configuration(const Configuration& configuration);
Configuration pop_configuration();

void launch(const void* kernel, const Configuration& configuration, void** arguments);

struct KernelResources {
  size_t shared_bytes;
  size_t local_bytes;
  size_t dynamic_shared_limit;
  int thread_limit;
  int registers;
};

KernelResources kernel_resources(const void* kernel);
void set_dynamic_shared_limit(const void* kernel, int bytes);
int blocks_per_multiprocessor(const void* kernel, int threads, size_t dynamic_shared_bytes);

}  // namespace pmpp::simulator::api
#pragma GCC visibility pop
