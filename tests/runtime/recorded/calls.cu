// Good and bad calls of the CUDA runtime. The argument picks a case.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "../programs/cases.cuh"
#include "show.cuh"

__constant__ float filter[16];
__device__ int counter = 7;
__managed__ int managed_value = 3;
int not_a_symbol;
char host[8192];

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void add(int* value, int amount) {
  atomicAdd(value, amount);
}
__global__ void bump() {
  managed_value += counter;
}
__global__ void with_shared(int* out) {
  __shared__ int tile[2048];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (out) *out = tile[blockDim.x - 1 - threadIdx.x];
}
void not_a_kernel() {}

template <class T>
T* device_memory(size_t bytes) {
  T* pointer = nullptr;
  cudaMalloc(&pointer, bytes);
  cudaMemset(pointer, 0, bytes);
  return pointer;
}

CASE(allocation) {
  char* p = host;
  char* q = host;
  SHOW(cudaMalloc(&p, 0));
  VALUE(p == nullptr);
  SHOW(cudaMalloc(static_cast<void**>(nullptr), 4));
  p = host;
  SHOW(cudaMalloc(&p, size_t(1) << 50));
  VALUE(p == nullptr);
  SHOW(cudaMalloc(&p, size_t(-4)));
  SHOW(cudaMalloc(&p, 100));
  VALUE(reinterpret_cast<uintptr_t>(p) % 256);
  SHOW(cudaFree(p + 4));
  SHOW(cudaFreeHost(p));
  SHOW(cudaFree(p));
  SHOW(cudaFree(p));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMallocHost(&p, 0));
  VALUE(p == nullptr);
  SHOW(cudaMallocHost(&p, 100));
  SHOW(cudaHostGetDevicePointer(&q, p + 8, 0));
  VALUE(q - p);
  SHOW(cudaHostGetDevicePointer(&q, host, 0));
  SHOW(cudaFree(p));
  SHOW(cudaFreeHost(p));
  SHOW(cudaFreeHost(p));
  SHOW(cudaHostAlloc(&p, 100, 0x80));
  SHOW(cudaMallocManaged(&p, 0));
  SHOW(cudaMallocManaged(&p, 100, 0));
  SHOW(cudaMallocManaged(&p, 100));
  SHOW(cudaFreeHost(p));
  SHOW(cudaFree(p));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, 4096, 0));
  SHOW(cudaHostRegister(host, 4096, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaMallocAsync(&p, 0, 0));
  SHOW(cudaMallocAsync(&p, 100, 0));
  SHOW(cudaFreeAsync(p, 0));
  SHOW(cudaFreeAsync(nullptr, 0));
  SHOW(cudaFreeAsync(host, 0));
  SHOW(cudaMallocAsync(&p, 100, 0));
  SHOW(cudaFree(p));
  for (size_t width : {0, 1, 512, 513, 4000}) {
    size_t pitch = 0;
    SHOW(cudaMallocPitch(&p, &pitch, width, 3));
    VALUE(pitch);
    cudaFree(p);
  }
  cudaPitchedPtr box{};
  SHOW(cudaMalloc3D(&box, make_cudaExtent(40, 3, 2)));
  VALUE(box.pitch), VALUE(box.xsize), VALUE(box.ysize);
  SHOW(cudaMemset3D(box, 1, make_cudaExtent(40, 3, 2)));
  SHOW(cudaMemset3D(box, 1, make_cudaExtent(40, 3, 3)));
  SHOW(cudaFree(box.ptr));
}

CASE(pointers) {
  char *pinned, *managed;
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  char* freed = device_memory<char>(1 << 22);
  char* device = device_memory<char>(64);
  cudaFree(freed);
  for (char* p : {device + 3, pinned + 3, managed + 3, host, freed, static_cast<char*>(nullptr)}) {
    cudaPointerAttributes a{};
    SHOW(cudaPointerGetAttributes(&a, p));
    VALUE(a.type), VALUE(a.device), VALUE(a.devicePointer == p), VALUE(a.hostPointer == p);
  }
}

CASE(copies) {
  char* d = device_memory<char>(1024);
  char* e = device_memory<char>(1024);
  char* odd = device_memory<char>(100);
  char *pinned, *managed;
  cudaMallocHost(&pinned, 1024);
  cudaMallocManaged(&managed, 1024);
  const char* names[] = {"host", "pinned", "managed", "device"};
  char* to[] = {host, pinned, managed, d};
  char* from[] = {host + 512, pinned + 512, managed + 512, e};
  for (int kind = 0; kind < 5; ++kind)
    for (int i = 0; i < 16; ++i) {
      if (kind == cudaMemcpyHostToHost && (i / 4 == 3 || i % 4 == 3)) continue;
      std::printf("kind %d, %s to %s: ", kind, names[i % 4], names[i / 4]);
      SHOW(cudaMemcpy(to[i / 4], from[i % 4], 16, cudaMemcpyKind(kind)));
    }
  SHOW(cudaMemcpy(d, host, 16, cudaMemcpyKind(9)));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, nullptr, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, d, 16, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(d, host, 1025, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(odd, host, 101, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, d + 1000, 25, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned + 1000, d, 25, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyAsync(d, host, 1025, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(d, 0, 1025));
  SHOW(cudaMemset(host, 0, 16));
  SHOW(cudaMemset(pinned, 0, 16));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset2D(d, 16, 0, 32, 2));
  SHOW(cudaMemset2D(d, 512, 0, 32, 3));
  SHOW(cudaMemcpy2D(d, 512, host, 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 512, host, 32, 32, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 32, host, 16, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 16, host, 16, 32, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(d, 32, host, 32, 0, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyPeer(d, 0, e, 0, 16));
  SHOW(cudaMemcpyPeer(d, 0, e, 99, 16));
  SHOW(cudaFree(e));
  SHOW(cudaMemcpy(e, host, 16, cudaMemcpyHostToDevice));
}

CASE(host_to_host) {
  char* d = device_memory<char>(1024);
  SHOW(cudaMemcpy(d, host, 16, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, d, 16, cudaMemcpyHostToHost));
}

CASE(symbols) {
  int value = 0;
  size_t size = 0;
  void* address = nullptr;
  SHOW(cudaMemcpyToSymbol(filter, host, 64));
  SHOW(cudaMemcpyToSymbol(filter, host, 65));
  SHOW(cudaMemcpyToSymbol(filter, host, 8, 60));
  SHOW(cudaMemcpyToSymbol(filter, host, 8, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(filter, device_memory<char>(64), 8));
  SHOW(cudaMemcpyToSymbol(filter, device_memory<char>(64), 8, 0, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 4));
  SHOW(cudaMemcpyToSymbol("filter", host, 4));
  SHOW(cudaMemcpyFromSymbol(&value, counter, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyFromSymbol(&value, counter, 4));
  VALUE(value);
  SHOW(cudaMemcpy(filter, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolSize(&size, filter));
  VALUE(size);
  SHOW(cudaGetSymbolAddress(&address, not_a_symbol));
  SHOW(cudaGetSymbolAddress(&address, counter));
  LAUNCH(add<<<2, 3>>>(static_cast<int*>(address), 1));
  SHOW(cudaFree(address));
  VALUE(managed_value);
  LAUNCH(bump<<<1, 1>>>());
  SHOW(cudaDeviceSynchronize());
  VALUE(managed_value);
  SHOW(cudaMemcpyFromSymbol(&value, managed_value, 4));
  VALUE(value);
  SHOW(cudaDeviceReset());
  SHOW(cudaMemcpyFromSymbol(&value, counter, 4));
  VALUE(value);
}

CASE(launches) {
  LAUNCH(nothing<<<0, 32>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, 1024>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(32, 33)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<0x80000000u, 1>>>());
  LAUNCH(nothing<<<1, 1, 49152>>>());
  LAUNCH(nothing<<<1, 1, 49153>>>());
  LAUNCH(with_shared<<<1, 1, 40960>>>(nullptr));
  LAUNCH(with_shared<<<1, 1, 40961>>>(nullptr));
  LAUNCH(bounded<<<1, 129>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  LAUNCH(nothing<<<1, 1, 65536>>>());
  SHOW(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr));
  SHOW(cudaLaunchCooperativeKernel(nothing, 2, 32, nullptr));
  SHOW(cudaLaunchCooperativeKernel(nothing, 100000, 1024, nullptr));
  cudaLaunchConfig_t config{};
  config.blockDim = 32;
  config.gridDim = 0;
  SHOW(cudaLaunchKernelEx(&config, nothing));
  config.gridDim = 2;
  SHOW(cudaLaunchKernelEx(&config, nothing));
  cudaFuncAttributes a{};
  SHOW(cudaFuncGetAttributes(&a, not_a_kernel));
  SHOW(cudaFuncGetAttributes(&a, bounded));
  VALUE(a.maxThreadsPerBlock);
  SHOW(cudaFuncGetAttributes(&a, with_shared));
  VALUE(a.sharedSizeBytes), VALUE(a.maxDynamicSharedSizeBytes), VALUE(a.ptxVersion);
  for (int threads : {0, 1, 96, 256, 1000, 1025}) {
    int blocks = -1;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0));
    VALUE(blocks);
  }
  nothing<<<0, 1>>>();
  nothing<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  nothing<<<0, 1>>>();
  SHOW(cudaSetDevice(99));
}

CASE(streams) {
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  unsigned flags = 9;
  float ms = 0;
  int value = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SHOW(cudaStreamGetFlags(stream, &flags));
  VALUE(flags);
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaStreamSynchronize(cudaStreamPerThread));
  SHOW(cudaEventCreateWithFlags(&start, 0x100));
  SHOW(cudaEventCreate(&start));
  SHOW(cudaEventCreate(&stop));
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamWaitEvent(stream, start));
  SHOW(cudaEventElapsedTime(&ms, start, stop));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventRecord(start, stream));
  LAUNCH(nothing<<<4, 64, 0, stream>>>());
  SHOW(cudaLaunchHostFunc(stream, [](void* p) { *static_cast<int*>(p) = 5; }, &value));
  SHOW(cudaEventRecord(untimed, stream));
  SHOW(cudaEventRecord(stop, stream));
  SHOW(cudaEventSynchronize(stop));
  VALUE(value);
  SHOW(cudaEventElapsedTime(&ms, start, untimed));
  SHOW(cudaEventElapsedTime(&ms, start, stop));
  VALUE(ms > 0 && ms < 1000);
  SHOW(cudaEventElapsedTime(&ms, stop, start));
  VALUE(ms < 0);
  SHOW(cudaEventDestroy(start));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaStreamDestroy(stream));
}

CASE(device) {
  int value = 0;
  size_t limit = 0;
  cudaDeviceProp properties;
  SHOW(cudaSetDevice(0));
  SHOW(cudaSetDevice(-1));
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaGetDeviceProperties(&properties, 99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
  VALUE(value);
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  VALUE(limit);
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  VALUE(limit);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  VALUE(limit);
}

CASE(textures) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  SHOW(cudaMallocArray(&array, &format, 0, 4));
  SHOW(cudaMallocArray(&array, &format, 8, 4));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 36, 36, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 1, host, 32, 32, 4, cudaMemcpyHostToDevice));
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  resource.res.array.array = array;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaFreeArray(array));
  char* d = device_memory<char>(4096);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {d, format, 8, 4, 64};
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.pitch2D = {d, format, 8, 4, 36};
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.pitch2D = {d + 32, format, 8, 4, 64};
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.pitch2D = {d, cudaCreateChannelDesc<unsigned char>(), 8, 4, 64};
  sampling.filterMode = cudaFilterModeLinear;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.pitch2D.desc = format;
  sampling.readMode = cudaReadModeNormalizedFloat;
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
}

CASE(edges) {
  char* d = device_memory<char>(4096);
  char* pinned;
  cudaMallocHost(&pinned, 64);
  SHOW(cudaMemset2D(d, 0, 0, 32, 1));
  SHOW(cudaMemcpy2D(d, 0, host, 0, 32, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d + 4096, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 64, 0, cudaMemcpyKind(9)));
  SHOW(cudaMemcpy(d, d, 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 0));
  SHOW(cudaMemcpy(host, pinned, 65, cudaMemcpyHostToHost));
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaHostRegister(host + 100, 100, 0));
  SHOW(cudaMemcpy(d, host + 100, 200, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, host, 300, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, host + 200, 100, cudaMemcpyHostToDevice));
  SHOW(cudaHostRegister(host + 200, 100, 0));
  SHOW(cudaHostUnregister(host + 104));
  SHOW(cudaHostUnregister(host + 100));
  SHOW(cudaMemcpy(d, host + 100, 200, cudaMemcpyHostToDevice));
  cudaMemcpy3DParms box{};
  box.srcPtr = make_cudaPitchedPtr(host, 32, 32, 2);
  box.dstPtr = make_cudaPitchedPtr(d, 64, 32, 4);
  box.extent = make_cudaExtent(32, 2, 2);
  box.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&box));
  box.extent.height = 3;
  SHOW(cudaMemcpy3D(&box));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroyTextureObject(12345));
  SHOW(cudaStreamWaitEvent(nullptr, nullptr));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1000));
  LAUNCH(nothing<<<1, 1, 2000>>>());
  int blocks = -1;
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0));
  VALUE(blocks);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 60000));
  VALUE(blocks);
}

// After a fault in a kernel, which calls still work?
__global__ void trap() {
  __trap();
}

void after_fault(char* d) {
  cudaStream_t stream;
  int value = 0;
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetDevice(&value));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  SHOW(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset(d, 0, 4));
  SHOW(cudaFree(d));
  SHOW(cudaMalloc(&d, 4));
  SHOW(cudaStreamCreate(&stream));
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaDeviceReset());
}

CASE(illegal_address) {
  char* d = device_memory<char>(64);
  add<<<1, 1>>>(nullptr, 1);
  after_fault(d);
}

CASE(misaligned) {
  char* d = device_memory<char>(64);
  add<<<1, 1>>>(reinterpret_cast<int*>(d + 1), 1);
  after_fault(d);
}

CASE(trapped) {
  char* d = device_memory<char>(64);
  trap<<<1, 1>>>();
  after_fault(d);
}
