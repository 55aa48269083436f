#include "grader/simulator/abi/call.hpp"

namespace {

api::Channels channels_of(const cudaChannelFormatDesc& format) {
  return {{format.x, format.y, format.z, format.w}, format.f};
}

cudaChannelFormatDesc format_of(const api::Channels& channels) {
  const auto& [x, y, z, w] = channels.bits;
  return {x, y, z, w, static_cast<cudaChannelFormatKind>(channels.kind)};
}

api::Texels texels_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) return api::find_array(resource.res.array.array);
  if (resource.resType == cudaResourceTypePitch2D) {
    const auto& rows = resource.res.pitch2D;
    return {rows.devPtr, channels_of(rows.desc), rows.width, rows.height, rows.pitchInBytes};
  }
  if (resource.resType != cudaResourceTypeLinear) api::refuse("with mipmaps");
  const auto& line = resource.res.linear;
  const api::Channels channels = channels_of(line.desc);
  return {line.devPtr, channels, line.sizeInBytes / api::texel_bytes(channels), 0, 0};
}

api::Sampling sampling_of(const cudaTextureDesc& given) {
  if (given.sRGB != 0) api::refuse("with sRGB");
  const auto& [red, green, blue, alpha] = given.borderColor;
  return {{given.addressMode[0], given.addressMode[1]},
          {red, green, blue, alpha},
          given.filterMode == cudaFilterModeLinear,
          given.normalizedCoords != 0,
          given.readMode == cudaReadModeNormalizedFloat};
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned) {
  PMPP_CALL(at(array) = nullptr; *array = static_cast<cudaArray_t>(
                                     api::create_array(channels_of(at(format)), width, height)));
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  PMPP_CALL(api::free_array(array));
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  PMPP_CALL(at(format) = format_of(api::find_array(array).channels));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  if (view != nullptr) PMPP_CALL(api::refuse("with a resource view"));
  PMPP_CALL(at(texture) = api::create_texture(texels_of(at(resource)), sampling_of(at(sampling)),
                                              at(resource).resType == cudaResourceTypeLinear));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  PMPP_CALL(api::destroy_texture(texture));
}
