// Correct uses of the runtime, many of them look-alikes of mistakes.cu. None may give a finding.
#include <unistd.h>

#include <thread>
#include <vector>

#include "cases.cuh"

constexpr int n = 3000;
constexpr size_t bytes = n * sizeof(int);
__managed__ int total = 5;
__constant__ int offsets[4];

__global__ void number(int* values, int count, int first) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = first + i;
}

__global__ void add_offset() {
  atomicAdd(&total, offsets[threadIdx.x]);
}

__global__ void publish(int* value, volatile int* flag) {
  *value = 42;
  __threadfence_system();
  *flag = 1;
}

struct Mixed {
  char tag;
  double weight;
};

__global__ void unpack(char first, Mixed mixed, short last, double* out) {
  *out = first + mixed.tag + mixed.weight + last;
}

__global__ void greet() {
  printf("device\n");
}

template <class T = int>
struct Owned {
  T* data = nullptr;
  ~Owned() { cudaFree(data); }
};

Owned<> global_buffer;

CASE(freed_by_a_global_destructor) {
  cudaMalloc(&global_buffer.data, bytes);
}

CASE(freed_by_a_reset) {
  int* d;
  cudaMalloc(&d, bytes);
  cudaDeviceReset();
}

CASE(variables) {
  const int values[] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(offsets, values, 8);
  cudaMemcpyToSymbolAsync(offsets, values + 2, 8, 8, cudaMemcpyHostToDevice);
  total += 100;
  add_offset<<<1, 4>>>();
  cudaDeviceSynchronize();
  EXPECT(total == 115);
}

CASE(arguments_keep_their_alignment) {
  Owned<double> out;
  cudaMallocManaged(&out.data, sizeof(double));
  unpack<<<1, 1>>>(1, {2, 0.5}, 300, out.data);
  cudaStreamSynchronize(nullptr);
  EXPECT(*out.data == 303.5);
}

CASE(pipeline_reads_each_piece_after_its_stream) {
  constexpr int piece = n / 4;
  Owned<> d;
  int* pinned;
  cudaStream_t streams[4];
  cudaMalloc(&d.data, bytes);
  cudaMallocHost(&pinned, bytes);
  for (int s = 0; s < 4; ++s) {
    cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking);
    number<<<3, 256, 0, streams[s]>>>(d.data + s * piece, piece, s * piece);
    cudaMemcpyAsync(pinned + s * piece, d.data + s * piece, bytes / 4, cudaMemcpyDefault,
                    streams[s]);
  }
  for (int s = 0; s < 4; ++s) {
    cudaStreamSynchronize(streams[s]);
    for (int i = s * piece; i < (s + 1) * piece; ++i) EXPECT(pinned[i] == i);
    cudaStreamDestroy(streams[s]);
  }
  cudaFreeHost(pinned);
}

CASE(events_order_streams) {
  Owned<> managed;
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaMallocManaged(&managed.data, bytes);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  number<<<12, 256, 0, first>>>(managed.data, n, 0);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  number<<<1, 256, 0, second>>>(managed.data, 10, 100);
  while (cudaStreamQuery(second) != cudaSuccess) std::this_thread::yield();
  EXPECT(managed.data[9] == 109 && managed.data[n - 1] == n - 1);
}

CASE(a_plain_copy_waits_for_blocking_streams) {
  Owned<> managed, d;
  cudaStream_t stream;
  int value = 0;
  cudaMallocManaged(&managed.data, bytes);
  cudaMalloc(&d.data, sizeof value);
  cudaStreamCreate(&stream);
  number<<<12, 256, 0, stream>>>(managed.data, n, 0);
  number<<<1, 1, 0, stream>>>(d.data, 1, 8);
  cudaStreamDestroy(stream);
  cudaMemcpy(&value, d.data, sizeof value, cudaMemcpyDeviceToHost);
  EXPECT(value == 8 && managed.data[77] == 77);
}

CASE(host_works_beside_the_kernel) {
  Owned<> managed;
  cudaMallocManaged(&managed.data, 64);
  number<<<1, 4>>>(managed.data, 4, 0);
  managed.data[4] = managed.data[5] = 9;
  cudaDeviceSynchronize();
  EXPECT(managed.data[3] + managed.data[4] == 12);
}

CASE(system_calls_work_beside_a_copy) {
  Owned<> d;
  int* pinned;
  int ends[2];
  cudaMalloc(&d.data, 6000);
  cudaMallocHost(&pinned, bytes);
  EXPECT(pipe(ends) == 0 && write(ends[1], "text", 4) == 4);
  cudaMemcpyAsync(d.data, pinned, 6000, cudaMemcpyHostToDevice);
  EXPECT(read(ends[0], pinned + 1500, 4) == 4);
  cudaFreeHost(pinned);
}

CASE(host_polls_a_flag) {
  int *pinned, *mapped;
  cudaHostAlloc(&pinned, 8, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&mapped, pinned, 0);
  pinned[1] = 0;
  publish<<<1, 1>>>(mapped, mapped + 1);
  while (static_cast<volatile int*>(pinned)[1] == 0) std::this_thread::yield();
  EXPECT(pinned[0] == 42);
  cudaFreeHost(pinned);
}

CASE(host_function_sees_earlier_work) {
  Owned<> managed;
  cudaMallocManaged(&managed.data, 8);
  number<<<1, 1>>>(managed.data, 1, 21);
  const auto twice = [](void* data) {
    static_cast<int*>(data)[1] = 2 * static_cast<int*>(data)[0];
  };
  cudaLaunchHostFunc(nullptr, twice, managed.data);
  cudaDeviceSynchronize();
  EXPECT(managed.data[1] == 42);
}

CASE(registered_memory) {
  std::vector<int> values(n);
  cudaHostRegister(values.data(), bytes, cudaHostRegisterMapped);
  number<<<12, 256>>>(values.data(), n, 1);
  std::vector<int> neighbour(10, 1);
  cudaDeviceSynchronize();
  EXPECT(values[n - 1] == n);
  cudaHostUnregister(values.data());
}

CASE(boxes) {
  char in[2][3][5], out[2][3][5] = {};
  for (int i = 0; i < 30; ++i) in[i / 15][i / 5 % 3][i % 5] = i;
  cudaMemcpy3DParms box{};
  box.extent = make_cudaExtent(5, 3, 2);
  box.srcPtr = make_cudaPitchedPtr(in, 5, 5, 3);
  box.kind = cudaMemcpyDefault;
  cudaMalloc3D(&box.dstPtr, box.extent);
  cudaMemcpy3D(&box);
  cudaMemset2D(box.dstPtr.ptr, box.dstPtr.pitch, 99, 2, 4);
  box.srcPtr = box.dstPtr;
  box.srcPos = make_cudaPos(1, 0, 1);
  box.dstPtr = make_cudaPitchedPtr(out, 5, 5, 3);
  box.dstPos = make_cudaPos(0, 1, 0);
  box.extent = make_cudaExtent(3, 2, 1);
  cudaMemcpy3D(&box);
  const char expected[3][5] = {{}, {99, 17, 18}, {21, 22, 23}};
  EXPECT(std::memcmp(out[0], expected, sizeof expected) == 0);
  cudaFree(box.srcPtr.ptr);
}

CASE(host_threads) {
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([t] {
      for (int round = 0; round < 10; ++round) {
        int *d, last = 0;
        cudaMallocAsync(&d, 256, cudaStreamPerThread);
        number<<<1, 64, 0, cudaStreamPerThread>>>(d, 64, t);
        cudaMemcpyAsync(&last, d + 63, 4, cudaMemcpyDeviceToHost, cudaStreamPerThread);
        cudaFreeAsync(d, cudaStreamPerThread);
        if (t == 0) cudaSetDevice(7);
        EXPECT(last == t + 63 && (cudaGetLastError() == cudaSuccess) == (t != 0));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

CASE(properties_agree) {
  cudaDeviceProp properties;
  int grid = 0, block = 0, blocks = 0;
  cudaGetDeviceProperties(&properties, 0);
  EXPECT(properties.major == 8 && properties.minor == 0 && properties.warpSize == 32);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, number);
  EXPECT(grid * block == properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, number, 32, 40 << 10);
  EXPECT(blocks == 4);
}

CASE(elapsed_time_follows_the_work) {
  Owned<> d;
  cudaEvent_t marks[3];
  cudaMalloc(&d.data, 40 * bytes);
  for (cudaEvent_t& mark : marks) cudaEventCreate(&mark);
  cudaEventRecord(marks[0]);
  number<<<12, 256>>>(d.data, n, 0);
  cudaEventRecord(marks[1]);
  number<<<480, 256>>>(d.data, 40 * n, 0);
  cudaEventRecord(marks[2]);
  cudaEventSynchronize(marks[2]);
  float small = 0, large = 0;
  cudaEventElapsedTime(&small, marks[0], marks[1]);
  cudaEventElapsedTime(&large, marks[1], marks[2]);
  EXPECT(0.001 < small && small < large && large < 0.1);
  std::printf("%.9g %.9g\n", small, large);
}

CASE(kernel_output_appears_at_the_wait) {
  greet<<<1, 1>>>();
  std::puts("before");
  cudaDeviceSynchronize();
  std::puts("after");
}
