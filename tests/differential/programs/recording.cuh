#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "operands.cuh"

// Each program is run as `PROGRAM record [SAMPLES]`, which prints a recording, or as
// `PROGRAM compare`, followed by the path of one. A recording is the number of samples, then one
// line per case: its name, a tab, and its results in hexadecimal.

inline void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("CUDA error: %s\n", cudaGetErrorName(error));
  exit(2);
}

template <class T>
T* to_device(const std::vector<T>& values) {
  T* pointer = nullptr;
  require(cudaMalloc(&pointer, values.size() * sizeof(T)));
  require(cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return pointer;
}

/// Gives `launch` device memory for `count` results and returns what it left there.
template <class Launch>
std::vector<uint64_t> collect(size_t count, Launch launch) {
  std::vector<uint64_t> results(count);
  uint64_t* pointer = to_device(results);
  launch(pointer);
  require(cudaGetLastError());
  require(cudaMemcpy(results.data(), pointer, count * sizeof(uint64_t), cudaMemcpyDeviceToHost));
  require(cudaFree(pointer));
  return results;
}

template <class T>
__host__ __device__ __forceinline__ uint64_t to_bits(T value) {
  return value;
}
template <>
__host__ __device__ __forceinline__ uint64_t to_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
template <>
__host__ __device__ __forceinline__ uint64_t to_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline std::string hex(uint64_t bits) {
  char text[20];
  snprintf(text, sizeof text, "%llx", static_cast<unsigned long long>(bits));
  return text;
}

/// How far a result may be from the recorded one. Meeting either bound is enough.
struct Tolerance {
  bool bit_for_bit;  // otherwise any NaN stands for any other
  double ulps;
  double absolute;
};
constexpr Tolerance exact{true, 0, 0};
constexpr Tolerance any_nan{false, 0, 0};
constexpr Tolerance within(double ulps, double absolute = 0) {
  return {false, ulps, absolute};
}

inline double value_of(FloatFormat f, uint64_t bits) {
  const int exponent = int((bits & f.infinity()) >> f.fraction_bits);
  const uint64_t significand = (bits & f.fraction_mask()) | uint64_t(exponent > 0)
                                                                << f.fraction_bits;
  const double size = ldexp(double(significand), exponent + !exponent - f.bias() - f.fraction_bits);
  return bits & f.sign() ? -size : size;
}

inline bool close_enough(FloatFormat f, Tolerance tolerance, uint64_t a, uint64_t b) {
  const uint64_t size_a = a & (f.sign() - 1);
  const uint64_t size_b = b & (f.sign() - 1);
  if (size_a > f.infinity() || size_b > f.infinity()) {
    return size_a > f.infinity() && size_b > f.infinity();
  }
  const uint64_t ulps = size_a > size_b ? size_a - size_b : size_b - size_a;
  if (((a ^ b) & f.sign()) == 0 && double(ulps) <= tolerance.ulps) return true;
  return fabs(value_of(f, a) - value_of(f, b)) < tolerance.absolute;
}

inline bool agree(Kind kind, Tolerance tolerance, uint64_t a, uint64_t b) {
  if (a == b || tolerance.bit_for_bit) return a == b;
  const FloatFormat format = format_of(kind);
  if (kind != kF16x2 && kind != kBF16x2) return close_enough(format, tolerance, a, b);
  return close_enough(format, tolerance, a >> 16, b >> 16) &&
         close_enough(format, tolerance, a & 0xffff, b & 0xffff);
}

__global__ void show_build() {
#ifdef __CUDACC_DEBUG__
  printf("built with -G\n");
#endif
}

class Recording {
 public:
  Recording(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "record") {
      if (argc > 2) samples_ = atoi(argv[2]);
      printf("%d\n", samples_);
    } else if (mode != "compare" || argc != 3 || !read(argv[2])) {
      printf("usage: %s record [SAMPLES] | compare RECORDING\n", argv[0]);
      exit(2);
    }
  }

  /// A multiple of 128.
  int samples() const { return samples_; }

  /// Records or compares one case. `describe(i)` gives the operands of result `i`.
  template <class Describe>
  void check(const std::string& name, Kind kind, Tolerance tolerance,
             const std::vector<uint64_t>& results, Describe describe) {
    if (!comparing_) return write(name, results);
    const std::vector<uint64_t> expected = recorded_[name];
    recorded_.erase(name);
    if (expected.size() != results.size()) return fail(name + ": not in the recording");
    int wrong = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      if (agree(kind, tolerance, results[i], expected[i]) || ++wrong > 4) continue;
      fail(name + " of " + describe(int(i)) + " gave " + hex(results[i]) + ", recorded " +
           hex(expected[i]));
    }
    if (wrong > 4) fail(name + ": " + std::to_string(wrong - 4) + " more");
    ++cases_;
    results_ += results.size();
  }

  /// Returns the program's exit status.
  int finish() {
    if (!comparing_) return 0;
    for (const auto& left : recorded_) fail(left.first + ": recorded but not run");
    show_build<<<1, 1>>>();
    require(cudaDeviceSynchronize());
    printf("%s: %zu results of %d cases\n", failed_ ? "DIFFERENT" : "same", results_, cases_);
    return failed_ ? 1 : 0;
  }

 private:
  bool read(const char* path) {
    FILE* file = fopen(path, "r");
    if (file == nullptr) return false;
    char* line = nullptr;
    size_t capacity = 0;
    if (getline(&line, &capacity, file) > 0) samples_ = atoi(line);
    while (getline(&line, &capacity, file) > 0) {
      char* cursor = strchr(line, '\t');
      if (cursor == nullptr) continue;
      std::vector<uint64_t>& results = recorded_[std::string(line, cursor)];
      while (*cursor == '\t' || *cursor == ' ')
        results.push_back(strtoull(cursor + 1, &cursor, 16));
    }
    free(line);
    fclose(file);
    return comparing_ = true;
  }

  static void write(const std::string& name, const std::vector<uint64_t>& results) {
    std::string line = name;
    for (uint64_t result : results) line += (line.size() == name.size() ? "\t" : " ") + hex(result);
    puts(line.c_str());
  }

  void fail(const std::string& message) {
    puts(message.c_str());
    failed_ = true;
  }

  std::map<std::string, std::vector<uint64_t>> recorded_;
  int samples_ = 384;
  int cases_ = 0;
  size_t results_ = 0;
  bool comparing_ = false;
  bool failed_ = false;
};
