#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

// The operands of every case. They come from integer arithmetic alone, so that each machine makes
// the same ones and a recording need hold only results.

enum Kind {
  kB16,
  kB32,
  kB64,
  kCount,  // shift counts, bit positions and lane numbers
  kF16,
  kF16x2,
  kBF16,
  kBF16x2,
  kF32,
  kF64,
  kTame32,  // finite floats of magnitude 1/64 to 64
  kTame64,
  kKinds
};

/// An instruction's first four operands use slots 0 to 3. A lone operand has a slot of its own,
/// with more edge values.
constexpr int lone_slot = 4;
constexpr int slots = 5;

/// Slots 0 and 1 start with every pair of this many edge values.
constexpr int paired_edges = 14;

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  int bits() const { return 1 + exponent_bits + fraction_bits; }
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  uint64_t sign() const { return 1ULL << (bits() - 1); }
  uint64_t fraction_mask() const { return (1ULL << fraction_bits) - 1; }
  uint64_t infinity() const { return (sign() - 1) & ~fraction_mask(); }
  /// 2 to the power of `exponent`, or the largest number.
  uint64_t power(int exponent) const {
    if (exponent > bias()) return infinity() - 1;
    return exponent < -bias() ? 1 : uint64_t(exponent + bias()) << fraction_bits;
  }
};

inline FloatFormat format_of(Kind kind) {
  if (kind == kF16 || kind == kF16x2) return {5, 10};
  if (kind == kBF16 || kind == kBF16x2) return {8, 7};
  return kind == kF64 || kind == kTame64 ? FloatFormat{11, 52} : FloatFormat{8, 23};
}

/// SplitMix64.
inline uint64_t scramble(uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

inline std::vector<uint64_t> integer_edges(int bits) {
  const uint64_t top = 1ULL << (bits - 1);
  const uint64_t half = 1ULL << (bits / 2);
  std::vector<uint64_t> edges = {0,       1,       ~0ULL, 2,        ~1ULL,    7,        top,
                                 top - 1, top + 1, half,  half - 1, 0x807f80, 0x7f80ff, 0xff800000};
  for (int bit : {7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54}) {
    for (uint64_t near : {-1, 0, 1, 3}) edges.push_back((1ULL << bit) + near);
    edges.push_back(-(1ULL << bit) - 1);
  }
  return edges;
}

inline std::vector<uint64_t> float_edges(FloatFormat f) {
  const uint64_t one = f.power(0);
  const uint64_t normal = f.fraction_mask() + 1;
  const uint64_t quiet = f.infinity() | normal / 2;
  std::vector<uint64_t> edges = {0,
                                 f.sign(),
                                 one,
                                 f.sign() | one,
                                 one - 1,
                                 f.power(1) | normal / 2,
                                 1,
                                 f.sign() | (normal - 1),
                                 normal,
                                 f.infinity() - 1,
                                 f.infinity(),
                                 f.sign() | f.infinity(),
                                 quiet | 5 | normal / 8,
                                 f.sign() | f.infinity() | 3 | normal / 16};
  for (int exponent : {-150, -127, -126, -25, -24, -14, -1, 7, 8, 15, 16, 31, 32, 63, 64, 128}) {
    const uint64_t power = f.power(exponent);
    edges.insert(edges.end(), {power, power - 1, f.sign() | power, f.sign() | (power + 1)});
  }
  edges.insert(edges.end(), {one | normal / 2, f.power(1) | normal / 4, f.infinity() + 1});
  return edges;
}

/// `style` is the same for all operands of a sample, so that their sizes suit each other.
inline uint64_t random_float(FloatFormat f, int style, uint64_t random) {
  const uint64_t more = scramble(random);
  const int pick = int(more >> 40);
  const uint64_t sign = random & f.sign();
  uint64_t fraction = random & f.fraction_mask();
  if (more & 1) fraction &= ~0ULL << (more >> 8 & 0xff) % f.fraction_bits;  // invites ties
  switch (style % 8) {
    case 0:
      return random;
    case 1:
      return sign | uint64_t(pick % 3) << f.fraction_bits | fraction;
    case 2:
      return sign | f.power(-f.bias() / 2 - pick % 8) | fraction;
    case 3:
    case 4:
      return sign | f.power(pick % 96 - 28) | fraction;
    default:
      return sign | f.power(pick % 12 - 4) | fraction;
  }
}

inline uint64_t random_integer(int bits, int style, uint64_t random) {
  if (style % 2 == 0) return random;
  const uint64_t more = scramble(random);
  const uint64_t shortened = random >> (64 - bits + more % bits);
  return more >> 63 ? -shortened : shortened;
}

/// Which edge value a slot takes in a sample, or -1 for a random one.
inline int edge_index(int slot, int sample, size_t edges) {
  if (slot == lone_slot) return size_t(sample) < edges ? sample : -1;
  if (sample >= paired_edges * paired_edges) return -1;
  if (slot == 0) return sample % paired_edges;
  return slot == 1 ? sample / paired_edges : int(scramble(sample * slots + slot) % paired_edges);
}

inline uint64_t make_operand(Kind kind, int slot, int sample) {
  static const std::vector<uint64_t> counts = {0,  1,  4,  8,  15, 16,  17,
                                               31, 32, 33, 63, 64, 259, 0xffffffff};
  const uint64_t random = scramble((uint64_t(sample) * kKinds + kind) * slots + slot);
  const FloatFormat format = format_of(kind);
  const auto edge_or = [&](const std::vector<uint64_t>& edges, uint64_t other, int bits) {
    const int index = edge_index(slot, sample, edges.size());
    return (index < 0 ? other : edges[index]) & (~0ULL >> (64 - bits));
  };
  switch (kind) {
    case kB16:
    case kB32:
    case kB64: {
      const int bits = 16 << (kind - kB16);
      return edge_or(integer_edges(bits), random_integer(bits, sample, random), bits);
    }
    case kCount:
      return edge_or(counts, random % (sample % 2 ? 32 : 70), 32);
    case kF16x2:
    case kBF16x2: {
      const Kind half = kind == kF16x2 ? kF16 : kBF16;
      return make_operand(half, slot, sample ^ 21) << 16 | make_operand(half, slot, sample);
    }
    case kTame32:
    case kTame64:
      return (random & (format.sign() | format.fraction_mask())) |
             format.power(int(scramble(random) % 12) - 6);
    default:
      return edge_or(float_edges(format), random_float(format, sample, random), format.bits());
  }
}
