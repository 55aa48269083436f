#include "grader/simulator/abi/call.hpp"

namespace {

api::Configuration configuration_of(dim3 grid, dim3 block, size_t shared_bytes, void* stream,
                                    bool cooperative = false) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, cooperative};
}

api::Configuration configuration_of(const cudaLaunchConfig_t& given) {
  bool cooperative = false;
  for (unsigned i = 0; i < given.numAttrs; ++i) {
    const cudaLaunchAttribute& option = given.attrs[i];
    if (option.id == cudaLaunchAttributeCooperative) cooperative = option.val.cooperative != 0;
    if (option.id == cudaLaunchAttributeClusterDimension) api::refuse("with clusters of blocks");
    if (option.id == cudaLaunchAttributeProgrammaticEvent) api::refuse("with an event");
  }
  return configuration_of(given.gridDim, given.blockDim, given.dynamicSmemBytes, given.stream,
                          cooperative);
}

void describe_kernel(cudaFuncAttributes& to, const api::KernelResources& resources) {
  to = {};
  to.sharedSizeBytes = resources.shared_bytes;
  to.localSizeBytes = resources.local_bytes;
  to.maxDynamicSharedSizeBytes = resources.dynamic_shared_limit;
  to.maxThreadsPerBlock = resources.thread_limit;
  to.numRegs = resources.registers;
  to.ptxVersion = to.binaryVersion = 80;
  to.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
}

void require_kernel(const void* kernel) {
  api::kernel_resources(kernel);
}

}  // namespace

// What nvcc's generated host code calls.
extern "C" {

void** __cudaRegisterFatBinary(void*) {
  api::Handle unit = nullptr;
  call(__func__, api::Needs::nothing, [&] { unit = api::begin_module(); });
  return static_cast<void**>(unit);
}

cudaError_t __cudaRegisterFunction(void** unit, const char* kernel, char*, const char* symbol) {
  PMPP_QUERY(api::add_kernel(unit, kernel, symbol));
}

cudaError_t __cudaRegisterVar(void** unit, char* variable, char*, const char* symbol) {
  PMPP_QUERY(api::add_variable(unit, variable, symbol, false));
}

cudaError_t __cudaRegisterManagedVar(void** unit, void** variable, char*, const char* symbol) {
  PMPP_QUERY(api::add_variable(unit, variable, symbol, true));
}

cudaError_t __cudaRegisterFatBinaryEnd(void** unit) {
  PMPP_QUERY(api::load_module(unit));
}

cudaError_t __cudaUnregisterFatBinary(void** unit) {
  PMPP_QUERY(api::remove_module(unit));
}

char __cudaInitModule(void**) {
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void* stream) {
  api::push_configuration(configuration_of(grid, block, shared_bytes, stream));
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void** stream) {
  const api::Configuration pushed = api::pop_configuration();
  *grid = {pushed.grid.x, pushed.grid.y, pushed.grid.z};
  *block = {pushed.block.x, pushed.block.y, pushed.block.z};
  *shared_bytes = pushed.shared_bytes;
  *stream = pushed.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  PMPP_CALL(api::launch(kernel, configuration_of(grid, block, shared_bytes, stream), arguments));
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  PMPP_CALL(
      api::launch(kernel, configuration_of(grid, block, shared_bytes, stream, true), arguments));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                void** arguments) {
  PMPP_CALL(api::launch(kernel, configuration_of(at(configuration)), arguments));
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  PMPP_CALL(describe_kernel(at(attributes), api::kernel_resources(kernel)));
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute name, int value) {
  if (name == cudaFuncAttributePreferredSharedMemoryCarveout) PMPP_CALL(require_kernel(kernel));
  if (name != cudaFuncAttributeMaxDynamicSharedMemorySize) PMPP_CALL(api::refuse("for clusters"));
  PMPP_CALL(api::set_dynamic_shared_limit(kernel, value));
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache) {
  PMPP_CALL(require_kernel(kernel));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  PMPP_CALL(at(blocks) = api::blocks_per_multiprocessor(kernel, threads, shared_bytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
