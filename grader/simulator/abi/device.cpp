#include "grader/simulator/abi/call.hpp"

namespace {

namespace gpu = pmpp::simulator::device;

struct Attribute {
  cudaDeviceAttr name;
  int value;
};

// Any other attribute is 0.
constexpr Attribute device_attributes[] = {
    {cudaDevAttrComputeCapabilityMajor, 8},
    {cudaDevAttrClockRate, gpu::clock_kilohertz},
    {cudaDevAttrMemoryClockRate, gpu::memory_kilohertz},
    {cudaDevAttrGlobalMemoryBusWidth, gpu::memory_bus_bits},
    {cudaDevAttrL2CacheSize, 4 << 20},
    {cudaDevAttrWarpSize, gpu::warp_size},
    {cudaDevAttrMaxThreadsPerBlock, gpu::threads_per_block},
    {cudaDevAttrMaxBlockDimX, gpu::threads_per_block},
    {cudaDevAttrMaxBlockDimY, gpu::threads_per_block},
    {cudaDevAttrMaxBlockDimZ, gpu::block_depth},
    {cudaDevAttrMaxGridDimX, gpu::grid_width},
    {cudaDevAttrMaxGridDimY, gpu::grid_height},
    {cudaDevAttrMaxGridDimZ, gpu::grid_height},
    {cudaDevAttrMaxThreadsPerMultiProcessor, gpu::threads_per_multiprocessor},
    {cudaDevAttrMaxBlocksPerMultiprocessor, gpu::blocks_per_multiprocessor},
    {cudaDevAttrMaxRegistersPerBlock, gpu::registers},
    {cudaDevAttrMaxRegistersPerMultiprocessor, gpu::registers},
    {cudaDevAttrMaxSharedMemoryPerBlock, gpu::shared_per_block},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu::shared_per_block_on_request},
    {cudaDevAttrReservedSharedMemoryPerBlock, gpu::shared_reserved_per_block},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu::shared_per_multiprocessor},
    {cudaDevAttrTotalConstantMemory, 64 << 10},
    {cudaDevAttrMaxPitch, 0x7fffffff},
    {cudaDevAttrTextureAlignment, gpu::texture_alignment},
    {cudaDevAttrTexturePitchAlignment, gpu::texture_pitch_alignment},
    {cudaDevAttrMaxTexture1DWidth, gpu::texture_width},
    {cudaDevAttrMaxTexture1DLinearWidth, 1 << 28},
    {cudaDevAttrMaxTexture2DWidth, gpu::texture_width},
    {cudaDevAttrMaxTexture2DHeight, gpu::texture_height},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
    {cudaDevAttrAsyncEngineCount, 2},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {cudaDevAttrComputePreemptionSupported, 1},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrMemoryPoolsSupported, 1},
};

int attribute(cudaDeviceAttr name) {
  api::require(name > 0 && name < cudaDevAttrMax);
  if (name == cudaDevAttrMultiProcessorCount) return api::multiprocessors();
  for (const Attribute& known : device_attributes) {
    if (known.name == name) return known.value;
  }
  return 0;
}

void describe_device(cudaDeviceProp& to) {
  to = {.name = "pmpp simulator"};
  to.totalGlobalMem = gpu::memory_bytes;
#define PMPP_FIELD(field, name) to.field = attribute(cudaDevAttr##name)
  PMPP_FIELD(major, ComputeCapabilityMajor);
  PMPP_FIELD(multiProcessorCount, MultiProcessorCount);
  PMPP_FIELD(memoryBusWidth, GlobalMemoryBusWidth);
  PMPP_FIELD(l2CacheSize, L2CacheSize);
  PMPP_FIELD(warpSize, WarpSize);
  PMPP_FIELD(maxThreadsPerBlock, MaxThreadsPerBlock);
  PMPP_FIELD(maxThreadsDim[0], MaxBlockDimX);
  PMPP_FIELD(maxThreadsDim[1], MaxBlockDimY);
  PMPP_FIELD(maxThreadsDim[2], MaxBlockDimZ);
  PMPP_FIELD(maxGridSize[0], MaxGridDimX);
  PMPP_FIELD(maxGridSize[1], MaxGridDimY);
  PMPP_FIELD(maxGridSize[2], MaxGridDimZ);
  PMPP_FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  PMPP_FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
  PMPP_FIELD(regsPerBlock, MaxRegistersPerBlock);
  PMPP_FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  PMPP_FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock);
  PMPP_FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  PMPP_FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
  PMPP_FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  PMPP_FIELD(totalConstMem, TotalConstantMemory);
  PMPP_FIELD(memPitch, MaxPitch);
  PMPP_FIELD(textureAlignment, TextureAlignment);
  PMPP_FIELD(texturePitchAlignment, TexturePitchAlignment);
  PMPP_FIELD(maxTexture1D, MaxTexture1DWidth);
  PMPP_FIELD(maxTexture2D[0], MaxTexture2DWidth);
  PMPP_FIELD(maxTexture2D[1], MaxTexture2DHeight);
  PMPP_FIELD(asyncEngineCount, AsyncEngineCount);
  PMPP_FIELD(concurrentKernels, ConcurrentKernels);
  PMPP_FIELD(cooperativeLaunch, CooperativeLaunch);
  PMPP_FIELD(computePreemptionSupported, ComputePreemptionSupported);
  PMPP_FIELD(streamPrioritiesSupported, StreamPrioritiesSupported);
  PMPP_FIELD(globalL1CacheSupported, GlobalL1CacheSupported);
  PMPP_FIELD(localL1CacheSupported, LocalL1CacheSupported);
  PMPP_FIELD(unifiedAddressing, UnifiedAddressing);
  PMPP_FIELD(canMapHostMemory, CanMapHostMemory);
  PMPP_FIELD(hostRegisterSupported, HostRegisterSupported);
  PMPP_FIELD(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem);
  PMPP_FIELD(managedMemory, ManagedMemory);
  PMPP_FIELD(concurrentManagedAccess, ConcurrentManagedAccess);
  PMPP_FIELD(memoryPoolsSupported, MemoryPoolsSupported);
#if CUDART_VERSION < 13000
  PMPP_FIELD(clockRate, ClockRate);
  PMPP_FIELD(memoryClockRate, MemoryClockRate);
  PMPP_FIELD(deviceOverlap, GpuOverlap);
  PMPP_FIELD(maxTexture1DLinear, MaxTexture1DLinearWidth);
  PMPP_FIELD(singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio);
#endif
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  PMPP_QUERY(at(count) = 1);
}

cudaError_t cudaGetDevice(int* device) {
  PMPP_QUERY(at(device) = 0);
}

cudaError_t cudaSetDevice(int device) {
  PMPP_QUERY(require_device(device));
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  PMPP_QUERY(at(device) = 0);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  PMPP_QUERY(require_device(device); describe_device(at(properties)));
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr name, int device) {
  PMPP_QUERY(require_device(device); at(value) = attribute(name));
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  PMPP_QUERY(require_device(device); require_device(peer); at(can) = 0);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  PMPP_QUERY(at(version) = CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int* version) {
  PMPP_QUERY(at(version) = CUDART_VERSION);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  PMPP_QUERY(api::device_flags() = flags);
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  PMPP_QUERY(at(flags) = api::device_flags() | cudaDeviceMapHost);
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  PMPP_CALL(at(value) = api::device_limit(limit));
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  PMPP_CALL(api::device_limit(limit) = value);
}

cudaError_t cudaDeviceSynchronize() {
  PMPP_CALL(api::synchronize_device());
}

cudaError_t cudaDeviceReset() {
  PMPP_QUERY(api::reset_device());
}

// Hints that change only speed.

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) {
  PMPP_CALL();
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  PMPP_CALL();
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  PMPP_CALL();
}

extern "C" cudaError_t cudaProfilerStart() {
  PMPP_CALL();
}

extern "C" cudaError_t cudaProfilerStop() {
  PMPP_CALL();
}
