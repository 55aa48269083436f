#include "grader/simulator/abi/call.hpp"

namespace {

api::Queue queued(cudaStream_t stream) {
  return {stream, true};
}

void copy_bytes(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, api::Queue queue) {
  api::copy({to, bytes}, {from, bytes}, {bytes}, kind, queue);
}

// One end of a symbol's or an array's copy is on the device, whatever the other is.
cudaMemcpyKind either(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  api::require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
               api::Status::invalid_direction);
  return kind;
}

void to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
               cudaMemcpyKind kind, api::Queue queue) {
  if (bytes == 0) return;
  copy_bytes(api::variable_address(symbol, offset), from, bytes,
             either(kind, cudaMemcpyHostToDevice), queue);
}

void from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                 api::Queue queue) {
  if (bytes == 0) return;
  copy_bytes(to, api::variable_address(symbol, offset), bytes, either(kind, cudaMemcpyDeviceToHost),
             queue);
}

void to_array(cudaArray_t to, size_t x, size_t y, api::Rows from, api::Extent extent,
              cudaMemcpyKind kind, api::Queue queue) {
  api::copy(api::array_rows(to, x, y, extent), from, extent, either(kind, cudaMemcpyHostToDevice),
            queue);
}

void from_array(api::Rows to, cudaArray_const_t from, size_t x, size_t y, api::Extent extent,
                cudaMemcpyKind kind, api::Queue queue) {
  api::copy(to, api::array_rows(from, x, y, extent), extent, either(kind, cudaMemcpyDeviceToHost),
            queue);
}

api::Rows rows_at(const cudaPitchedPtr& box, cudaPos corner = {}) {
  const size_t offset = (corner.z * box.ysize + corner.y) * box.pitch + corner.x;
  return {static_cast<char*>(box.ptr) + offset, box.pitch, box.ysize};
}

api::Extent extent_of(cudaExtent extent) {
  return {extent.width, extent.height, extent.depth};
}

void copy_box(const cudaMemcpy3DParms& box, api::Queue queue) {
  if (box.srcArray != nullptr || box.dstArray != nullptr) api::refuse("with a cudaArray");
  api::copy(rows_at(box.dstPtr, box.dstPos), rows_at(box.srcPtr, box.srcPos), extent_of(box.extent),
            box.kind, queue);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  PMPP_CALL(copy_bytes(to, from, bytes, kind, {}));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  PMPP_CALL(copy_bytes(to, from, bytes, kind, queued(stream)));
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  PMPP_CALL(require_device(to_device | from_device);
            copy_bytes(to, from, bytes, cudaMemcpyDeviceToDevice, {}));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  PMPP_CALL(api::copy({to, to_pitch}, {from, from_pitch}, {width, height}, kind, {}));
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  PMPP_CALL(api::copy({to, to_pitch}, {from, from_pitch}, {width, height}, kind, queued(stream)));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) {
  PMPP_CALL(copy_box(at(box), {}));
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
  PMPP_CALL(copy_box(at(box), queued(stream)));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  PMPP_CALL(to_symbol(symbol, from, bytes, offset, kind, {}));
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  PMPP_CALL(to_symbol(symbol, from, bytes, offset, kind, queued(stream)));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  PMPP_CALL(from_symbol(to, symbol, bytes, offset, kind, {}));
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  PMPP_CALL(from_symbol(to, symbol, bytes, offset, kind, queued(stream)));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  PMPP_CALL(to_array(to, x, y, {from, pitch}, {width, height}, kind, {}));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  PMPP_CALL(to_array(to, x, y, {from, pitch}, {width, height}, kind, queued(stream)));
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  PMPP_CALL(from_array({to, pitch}, from, x, y, {width, height}, kind, {}));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  PMPP_CALL(from_array({to, pitch}, from, x, y, {width, height}, kind, queued(stream)));
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  PMPP_CALL(api::fill({to, bytes}, value, {bytes}, {}));
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  PMPP_CALL(api::fill({to, bytes}, value, {bytes}, queued(stream)));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  PMPP_CALL(api::fill({to, pitch}, value, {width, height}, {}));
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  PMPP_CALL(api::fill({to, pitch}, value, {width, height}, queued(stream)));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  PMPP_CALL(api::fill(rows_at(to), value, extent_of(extent), {}));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  PMPP_CALL(api::fill(rows_at(to), value, extent_of(extent), queued(stream)));
}
