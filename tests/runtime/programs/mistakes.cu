// Each case makes one mistake in host code. The comment on the line to blame gives the finding's
// severity, kind and cause, and then words that its message must hold.
#include "cases.cuh"

constexpr int n = 1000;
constexpr size_t bytes = n * sizeof(float);
float host[4 * n];
volatile float sink;
__constant__ float filter[9];

__global__ void number(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = i;
}

__global__ void copy_first(const float* from, float* to) {
  *to = *from;
}

__global__ void greet() {
  printf("hello\n");
}

// Frees itself, so that a case's only finding is the one that it is about.
struct Buffer {
  float* data = nullptr;
  explicit Buffer(size_t size = bytes) { cudaMalloc(&data, size); }
  ~Buffer() { cudaFree(data); }
};

CASE(oversized_block) {
  Buffer d;
  for (int i = 0; i < 3; ++i) {
    number<<<1, dim3(32, 64)>>>(d.data, n);  // error launch block-size: 32 x 64 threads
  }
}

CASE(empty_grid) {
  Buffer d;
  number<<<n / 1024, 1024>>>(d.data, n);  // error launch empty-grid: number never started
  cudaDeviceSynchronize();
}

CASE(checked_launch) {
  Buffer d;
  number<<<1, 2000>>>(d.data, n);  // note launch block-size: 2000 threads
  EXPECT(cudaGetLastError() != cudaSuccess);
}

CASE(too_much_shared_memory) {
  Buffer d;
  number<<<1, 32, 50000>>>(d.data, n);  // error launch shared-memory-size: 50,000
}

CASE(count_as_copy_size) {
  Buffer d;
  cudaMemcpy(d.data, host, n, cudaMemcpyHostToDevice);  // note runtime-call count-as-size: quarter
}

CASE(count_of_one_as_size) {
  Buffer d(sizeof(float));
  cudaMemset(d.data, 0, 1);  // note runtime-call count-as-size: 1 of its 4 bytes
}

CASE(count_as_allocation_size) {
  Buffer d(n);
  cudaMemset(d.data, 0, bytes);  // error out-of-bounds transfer-overrun: 4,000 bytes
}

CASE(last_piece_too_long) {
  Buffer d;
  cudaMemset(d.data + 768, 0, 1024);  // error out-of-bounds transfer-overrun: 3072
}

CASE(symbol_overrun) {
  cudaMemcpyToSymbol(filter, host, 100);  // error out-of-bounds transfer-overrun: `filter`
}

CASE(symbol_as_pointer) {
  cudaMemset(filter, 0, 36);  // error runtime-call symbol-as-pointer: `filter`
}

CASE(symbol_in_quotes) {
  cudaMemcpyToSymbol("filter", host, 36);  // error runtime-call not-a-symbol: cudaMemcpyToSymbol
}

CASE(wrong_direction) {
  Buffer d;
  const cudaMemcpyKind kind = cudaMemcpyHostToDevice;
  cudaMemcpy(host, d.data, bytes, kind);  // error runtime-call wrong-direction: source is GPU
}

CASE(tolerated_direction) {
  Buffer d;
  const cudaMemcpyKind kind = cudaMemcpyHostToHost;
  cudaMemcpy(d.data, host, bytes, kind);  // note runtime-call wrong-direction: by its pointers
}

CASE(address_of_pointer) {
  Buffer d;
  cudaMemcpy(&d.data, host, 8, cudaMemcpyHostToDevice);  // error runtime-call host-pointer: CPU
}

CASE(never_allocated) {
  float* d = nullptr;
  cudaMemset(d, 0, bytes);  // error runtime-call null-pointer: destination
}

CASE(pitch_in_elements) {
  Buffer d;
  cudaMemset2D(d.data, 10, 0, 40, 10);  // error runtime-call short-pitch: 40 bytes
}

CASE(double_free) {
  float* d;
  cudaMalloc(&d, bytes);
  cudaFree(d);
  cudaFree(d);  // error runtime-call double-free: already been freed
}

CASE(free_of_host_pointer) {
  cudaFree(host);  // error runtime-call free-of-host-pointer: cudaFree
}

CASE(pinned_freed_as_device) {
  float* pinned;
  cudaMallocHost(&pinned, bytes);
  cudaFree(pinned);  // error runtime-call mismatched-free: pinned
}

CASE(copy_after_free) {
  float* d = Buffer().data;
  cudaMemcpy(host, d, 4, cudaMemcpyDefault);  // error out-of-bounds use-after-free: source
}

CASE(destroyed_stream) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);
  greet<<<1, 1, 0, stream>>>();  // error runtime-call invalid-stream: destroyed
}

CASE(leak) {
  for (int i = 0; i < 3; ++i) {
    float* d;
    cudaMalloc(&d, bytes);  // note leak never-freed: 3 allocations
  }
}

CASE(result_not_copied) {
  Buffer d;
  cudaMemcpy(d.data, host, bytes, cudaMemcpyHostToDevice);
  number<<<4, 256>>>(d.data, n);  // note runtime-call result-not-copied: never left
}

CASE(output_not_awaited) {
  greet<<<1, 1>>>();  // note runtime-call output-not-awaited: never appeared
}

CASE(device_pointer_on_host) {
  Buffer d;
  sink = d.data[3];  // error crash device-pointer-on-host: GPU memory
}

CASE(device_pointer_in_library_call) {
  Buffer d;
  void* (*volatile copy)(void*, const void*, size_t) = std::memcpy;
  copy(d.data, host, bytes);  // error crash device-pointer-on-host: GPU memory
}

CASE(host_crash) {
  float* volatile nowhere = nullptr;
  sink = *nowhere;  // error crash host-crash: invalid address
}

CASE(managed_after_free) {
  float* managed;
  cudaMallocManaged(&managed, bytes);
  cudaFree(managed);
  sink = managed[0];  // error out-of-bounds use-after-free: after it was freed
}

CASE(finding_before_abort) {
  cudaFree(host);  // error runtime-call free-of-host-pointer: cudaFree
  std::abort();
}

CASE(finding_before_quick_exit) {
  greet<<<0, 1>>>();  // error launch empty-grid: greet
  std::_Exit(0);
}

CASE(managed_read_too_early) {
  float* managed;
  cudaMallocManaged(&managed, bytes);
  number<<<4, 256>>>(managed, n);
  sink = managed[7];  // error race host-did-not-wait: number may still be writing
}

CASE(managed_changed_too_early) {
  float* managed;
  cudaMallocManaged(&managed, bytes);
  managed[0] = 1;
  copy_first<<<1, 1>>>(managed, managed + 1);
  sink = managed[0];
  managed[0] = 2;  // error race host-did-not-wait: may still be reading
}

CASE(wrong_stream_awaited) {
  Buffer d;
  float* pinned;
  cudaStream_t streams[2];
  cudaMallocHost(&pinned, bytes);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  number<<<4, 256, 0, streams[0]>>>(d.data, n);
  cudaMemcpyAsync(pinned, d.data, bytes, cudaMemcpyDeviceToHost, streams[0]);
  cudaStreamSynchronize(streams[1]);
  sink = pinned[7];  // error race host-did-not-wait: cudaMemcpyAsync
}

CASE(staging_buffer_reused) {
  Buffer d;
  float* pinned;
  cudaMallocHost(&pinned, bytes);
  cudaMemcpyAsync(d.data, pinned, bytes, cudaMemcpyHostToDevice);
  pinned[0] = 1;  // error race host-did-not-wait: may still be reading
}

CASE(event_not_awaited) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  cudaEventRecord(stop);
  cudaEventElapsedTime(host, start, stop);  // note runtime-call event-not-reached: NotReady
}

CASE(graphs) {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);  // error unsupported runtime-function: cudaGraphCreate
  std::abort();
}
