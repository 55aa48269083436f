// Texture objects: address modes, normalised coordinates, texel formats and filtering.
#include "recording.cuh"

struct Texels {
  const char* name;
  cudaChannelFormatKind kind;
  int channels;
  int bits;
  bool normalized_read;
  int width = 13;
  int height = 6;  // 0 for a one-dimensional array

  size_t row_bytes() const { return size_t(width) * channels * bits / 8; }
  int rows() const { return height == 0 ? 1 : height; }
  bool gives_floats() const { return kind == cudaChannelFormatKindFloat || normalized_read; }
  cudaChannelFormatDesc format() const {
    return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                 channels > 2 ? bits : 0, kind);
  }
};

constexpr auto floating = cudaChannelFormatKindFloat;
constexpr auto with_sign = cudaChannelFormatKindSigned;
constexpr auto without_sign = cudaChannelFormatKindUnsigned;

// Each channel is 1 in one texel of every 2 x 2 square, so filtering it gives the four weights.
constexpr Texels weights{"weights", floating, 4, 32, false, 12, 6};
// Infinities, NaNs, subnormals and zeros of both signs.
constexpr Texels edges32{"edge floats", floating, 1, 32, false, 28, 14};
constexpr Texels edges16{"edge halves", floating, 1, 16, false, 28, 14};

std::vector<uint8_t> make_contents(const Texels& texels) {
  std::vector<uint8_t> bytes(texels.row_bytes() * texels.rows());
  const size_t size = texels.bits / 8;
  for (size_t i = 0; i < bytes.size() / size; ++i) {
    uint64_t value = i % 11 == 0 ? 1ULL << (texels.bits - 1) : scramble(i);
    if (texels.kind == floating) {
      value = size == 4 ? make_operand(kTame32, 0, int(i)) : scramble(i) & 0xbfff;
    }
    if (texels.name == edges32.name || texels.name == edges16.name) {
      value = make_operand(size == 4 ? kF32 : kF16, int(i % 2), int(i / 2));
    }
    if (texels.name == weights.name) {
      value = to_bits(float(i % 4 == i / 4 % 2 + i / 4 / texels.width % 2 * 2));
    }
    memcpy(&bytes[i * size], &value, size);
  }
  return bytes;
}

/// From a little before one copy of the texture to the left, to the end of one to the right.
float make_coordinate(int axis, int sample, int size, bool normalized) {
  static const float edges[] = {NAN, INFINITY, -INFINITY, 1e9F, -1e9F, -0.0F, -1e-9F, 1e-40F};
  const uint64_t random = scramble(2 * sample + axis);
  if (sample < 16 && sample % 2 == axis) return edges[sample / 2];
  const int64_t steps = sample % 4 == 0 ? 2 : sample % 4 == 1 ? 512 : 65536;  // per texel
  const int copies = sample % 3 == 0 ? 3 : 1;
  const int64_t span = (copies * size + 2) * steps;
  const float position = float(int64_t(random % span) - (copies / 2 * size + 1) * steps) / steps;
  return normalized ? position / size : position;
}

enum Fetch { by_index, one_dimension, two_dimensions };

template <class Vector>
__global__ void fetch(cudaTextureObject_t texture, Fetch how, const float* coordinates,
                      int channels, uint64_t* results) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = coordinates[2 * sample];
  const float y = coordinates[2 * sample + 1];
  const Vector texel = how == by_index        ? tex1Dfetch<Vector>(texture, int(x))
                       : how == one_dimension ? tex1D<Vector>(texture, x)
                                              : tex2D<Vector>(texture, x, y);
  const decltype(texel.x) parts[] = {texel.x, texel.y, texel.z, texel.w};
  for (int i = 0; i < channels; ++i) results[sample * channels + i] = to_bits(parts[i]);
}

cudaResourceDesc make_resource(const Texels& texels, cudaResourceType type) {
  const std::vector<uint8_t> contents = make_contents(texels);
  const cudaChannelFormatDesc format = texels.format();
  const size_t row = texels.row_bytes();
  cudaResourceDesc resource{};
  resource.resType = type;
  if (type == cudaResourceTypeLinear) {
    resource.res.linear = {to_device(contents), format, row};
  } else if (type == cudaResourceTypePitch2D) {
    auto& pitched = resource.res.pitch2D;
    pitched = {nullptr, format, size_t(texels.width), size_t(texels.height), 0};
    require(cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, row, texels.height));
    require(cudaMemcpy2D(pitched.devPtr, pitched.pitchInBytes, contents.data(), row, row,
                         texels.height, cudaMemcpyHostToDevice));
  } else {
    require(cudaMallocArray(&resource.res.array.array, &format, texels.width, texels.height));
    require(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, contents.data(), row, row,
                                texels.rows(), cudaMemcpyHostToDevice));
  }
  return resource;
}

struct Sampling {
  cudaResourceType resource;
  cudaTextureAddressMode mode_x;
  cudaTextureAddressMode mode_y;
  bool normalized;
  bool linear;
  bool colored = false;  // of the border
};

std::string name_of(const Texels& texels, const Sampling& sampling) {
  static const std::string modes[] = {"wrap", "clamp", "mirror", "border"};
  static const std::string resources[] = {"array", "", "linear memory", "pitched memory"};
  return std::string("tex ") + texels.name + ", " + resources[sampling.resource] + ", " +
         modes[sampling.mode_x] + "/" + modes[sampling.mode_y] +
         (sampling.normalized ? ", normalised" : "") + (sampling.linear ? ", filtered" : "") +
         (sampling.colored ? ", coloured" : "");
}

void check(Recording& recording, const Texels& texels, const Sampling& sampling) {
  const cudaResourceDesc resource = make_resource(texels, sampling.resource);
  cudaTextureDesc description{};
  description.addressMode[0] = sampling.mode_x;
  description.addressMode[1] = sampling.mode_y;
  description.filterMode = sampling.linear ? cudaFilterModeLinear : cudaFilterModePoint;
  description.readMode =
      texels.normalized_read ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  description.normalizedCoords = sampling.normalized;
  const float color[] = {0.7F, -0.3F, 300.5F, 0.1234F};
  if (sampling.colored) memcpy(description.borderColor, color, sizeof color);
  cudaTextureObject_t texture = 0;
  require(cudaCreateTextureObject(&texture, &resource, &description, nullptr));

  const int samples = recording.samples() / 2;
  std::vector<float> points;
  for (int i = 0; i < 2 * samples; ++i) {
    points.push_back(
        make_coordinate(i % 2, i / 2, i % 2 ? texels.rows() : texels.width, sampling.normalized));
  }
  float* coordinates = to_device(points);
  const Fetch how = sampling.resource == cudaResourceTypeLinear ? by_index
                    : texels.height == 0                        ? one_dimension
                                                                : two_dimensions;
  // The channels that a texel lacks are compared along with the border colours.
  const int channels = sampling.colored ? 4 : texels.channels;
  const auto results = collect(samples * channels, [&](uint64_t* out) {
    const auto kernel = texels.gives_floats() ? fetch<float4> : fetch<uint4>;
    kernel<<<samples / 64, 64>>>(texture, how, coordinates, channels, out);
  });
  // The hardware's 16-bit result for filtered signed bytes is not always the nearest.
  const bool loose = sampling.linear && texels.kind == with_sign && texels.bits == 8;
  recording.check(name_of(texels, sampling), kF32, loose ? within(0, 1.01 / 32767) : exact, results,
                  [&](int i) {
                    const float* point = &points[i / channels * 2];
                    char text[80];
                    snprintf(text, sizeof text, "(%.9g, %.9g), channel %d", point[0], point[1],
                             i % channels);
                    return std::string(text);
                  });

  require(cudaDestroyTextureObject(texture));
  require(cudaFree(coordinates));
  require(sampling.resource == cudaResourceTypeArray ? cudaFreeArray(resource.res.array.array)
                                                     : cudaFree(resource.res.linear.devPtr));
}

int main(int argc, char** argv) {
  Recording recording(argc, argv);
  constexpr auto array = cudaResourceTypeArray;
  constexpr auto clamp = cudaAddressModeClamp;
  constexpr auto border = cudaAddressModeBorder;
  for (int i = 0; i < 16; ++i) {
    const auto mode = cudaTextureAddressMode(i % 4);
    const Sampling sampling{array, mode, mode, i / 4 % 2 == 1, i / 8 == 1};
    check(recording, {"float", floating, 1, 32, false}, sampling);
    check(recording, {"1D float", floating, 1, 32, false, 1000, 0}, sampling);
    if (sampling.linear) check(recording, weights, sampling);
  }
  for (const Texels& texels : {
           Texels{"float2", floating, 2, 32, false},
           Texels{"half", floating, 1, 16, false},
           Texels{"uchar4", without_sign, 4, 8, false},
           Texels{"char", with_sign, 1, 8, false},
           Texels{"short2", with_sign, 2, 16, false},
           Texels{"int", with_sign, 1, 32, false},
           Texels{"uchar as float", without_sign, 1, 8, true},
           Texels{"char as float", with_sign, 1, 8, true},
           Texels{"ushort2 as float", without_sign, 2, 16, true},
           Texels{"short as float", with_sign, 1, 16, true},
       }) {
    check(recording, texels, {cudaResourceTypeLinear, clamp, clamp, false, false});
    check(recording, texels, {cudaResourceTypePitch2D, border, clamp, false, false});
    if (texels.gives_floats()) check(recording, texels, {array, clamp, border, false, true});
  }
  for (const Texels& texels : {edges32, edges16}) {
    check(recording, texels, {array, clamp, clamp, false, false});
    check(recording, texels, {array, clamp, clamp, false, true});
  }
  for (int width : {5000, 9001, 20001, 40001, 70001}) {
    const std::string name = std::to_string(width) + " floats";
    check(recording, {name.c_str(), floating, 1, 32, false, width, 0},
          {array, clamp, clamp, true, true});
  }
  for (const Texels& texels : {
           Texels{"float4", floating, 4, 32, false, 2, 2},
           Texels{"float2", floating, 2, 32, false, 2, 2},
           Texels{"uchar", without_sign, 1, 8, false, 2, 2},
           Texels{"uchar as float", without_sign, 1, 8, true, 2, 2},
           Texels{"half4", floating, 4, 16, false, 2, 2},
           Texels{"uchar4", without_sign, 4, 8, false, 2, 2},
           Texels{"short4", with_sign, 4, 16, false, 2, 2},
           Texels{"int4", with_sign, 4, 32, false, 2, 2},
           Texels{"uchar4 as floats", without_sign, 4, 8, true, 2, 2},
           Texels{"char4 as floats", with_sign, 4, 8, true, 2, 2},
           Texels{"ushort4 as floats", without_sign, 4, 16, true, 2, 2},
           Texels{"short4 as floats", with_sign, 4, 16, true, 2, 2},
       }) {
    check(recording, texels, {array, border, border, false, false, true});
  }
  check(recording, {"float4", floating, 4, 32, false},
        {cudaResourceTypeLinear, border, border, false, false, true});
  return recording.finish();
}
