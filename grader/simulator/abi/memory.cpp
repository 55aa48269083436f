#include "grader/simulator/abi/call.hpp"

namespace {

void allocate(void** pointer, api::Place place, size_t bytes) {
  at(pointer) = nullptr;
  *pointer = api::allocate(place, bytes);
}

void require_managed(const void* pointer) {
  api::require(api::place_of(pointer) == api::Place::managed);
}

void describe_pointer(cudaPointerAttributes& to, void* pointer) {
  const api::Place place = api::place_of(pointer);
  to = {};
  to.type = static_cast<cudaMemoryType>(place);
  to.device = place == api::Place::pageable ? cudaInvalidDeviceId : 0;
  to.devicePointer = place == api::Place::pageable ? nullptr : pointer;
  to.hostPointer = place == api::Place::device ? nullptr : pointer;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  PMPP_CALL(allocate(pointer, api::Place::device, bytes));
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  PMPP_CALL(require_stream(stream); allocate(pointer, api::Place::device, bytes));
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  PMPP_CALL(allocate(pointer, api::Place::pinned, bytes));
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  constexpr unsigned known =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  PMPP_CALL(api::require((flags & ~known) == 0); allocate(pointer, api::Place::pinned, bytes));
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  PMPP_CALL(api::require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
            allocate(pointer, api::Place::managed, bytes));
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  PMPP_CALL(at(pointer) = nullptr; *pointer = api::allocate_rows({width, height}, at(pitch)));
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* box, cudaExtent size) {
  PMPP_CALL(at(box) = {nullptr, 0, size.width, size.height};
            box->ptr = api::allocate_rows({size.width, size.height, size.depth}, box->pitch));
}

cudaError_t cudaFree(void* pointer) {
  PMPP_CALL(api::free_device(pointer));
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  PMPP_CALL(api::free_in_stream(pointer, stream));
}

cudaError_t cudaFreeHost(void* pointer) {
  PMPP_CALL(api::free_pinned(pointer));
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  PMPP_CALL(api::register_host(pointer, bytes));
}

cudaError_t cudaHostUnregister(void* pointer) {
  PMPP_CALL(api::unregister_host(pointer));
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  PMPP_CALL(api::require(flags == 0 && api::place_of(host) == api::Place::pinned);
            at(device) = host);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  PMPP_CALL(describe_pointer(at(attributes), const_cast<void*>(pointer)));
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  PMPP_CALL(if (free)* free = api::free_memory();
            if (total)* total = pmpp::simulator::device::memory_bytes);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  PMPP_CALL(at(pointer) = api::variable_address(symbol));
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  PMPP_CALL(at(bytes) = api::variable_bytes(symbol));
}

// Hints that change only speed.

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, cudaMemLocation, unsigned,
                                 cudaStream_t stream) {
  PMPP_CALL(require_stream(stream); require_managed(pointer));
}

cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, cudaMemLocation) {
  PMPP_CALL(require_managed(pointer));
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t, int, cudaStream_t stream) {
  PMPP_CALL(require_stream(stream); require_managed(pointer));
}

cudaError_t cudaMemAdvise(const void* pointer, size_t, cudaMemoryAdvise, int) {
  PMPP_CALL(require_managed(pointer));
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t, unsigned) {
  PMPP_CALL(require_stream(stream); require_managed(pointer));
}
