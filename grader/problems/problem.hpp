#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "grader/problems/random.hpp"

// A problem is written once and serves a ladder of exercises. This header is all that it needs.
namespace pmpp {

enum class Type { u8, i32, u32, u64, f32, f64 };

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, std::uint8_t>) return Type::u8;
  if constexpr (std::is_same_v<T, int>) return Type::i32;
  if constexpr (std::is_same_v<T, unsigned>) return Type::u32;
  if constexpr (std::is_same_v<T, std::uint64_t>) return Type::u64;
  if constexpr (std::is_same_v<T, float>) return Type::f32;
  if constexpr (std::is_same_v<T, double>) return Type::f64;
  throw std::logic_error("no such argument type");
}

enum class Role {
  scalar,
  input,     // must come back unchanged
  output,    // arrives poisoned
  scratch,   // an input that may be overwritten
  in_place,  // an input that becomes an output
};

struct Parameter {
  std::string name;
  Type type;
  Role role;
  /// A u8 or f32 array of {height, width} or {height, width, 3}. See `picture_variant`.
  bool is_picture = false;
};

/// In a medium case of this variant, the inputs that are pictures are painted over with a landscape
/// (0 to 255, or 0 to 1 for floats), and the student gets all pictures as PNG files.
inline constexpr const char* picture_variant = "picture";

/// A size that cases vary, and what lessons promise about it. No case goes outside this.
struct SizeRange {
  std::string name;
  std::int64_t min = 1;
  std::int64_t max = 1;
  std::int64_t multiple_of = 1;
  bool power_of_two = false;
};

struct Shape {
  std::vector<std::int64_t> sizes;  // in the order of Description::sizes
  std::string variant;              // the problem's own word for a kind of data, such as "skewed"
};

struct Description {
  std::vector<Parameter> parameters;  // of `solve`
  std::vector<SizeRange> sizes;
  Shape golden;              // small enough to read; kept in data/
  std::vector<Shape> small;  // awkward sizes, examined in every way: a few thousand threads at most
  Shape counted;             // large enough to show a technique in the simulator's counts
  std::vector<Shape> medium;  // compared in full, also on the simulator: up to about 2^20 threads
  /// GPU only, compared at samples. Each variant is a ladder that climbs by at most eight times the
  /// work, and its highest rung that fits the machine is timed.
  std::vector<Shape> large;
};

/// The least that any solution must do.
struct Work {
  double bytes = 0;  // each input read once and each output written once
  double flops = 0;
};

/// Slowest dimension first, as in C.
using Extents = std::vector<std::int64_t>;

/// Where a problem puts a case's arguments.
class CaseBuilder {
 public:
  template <class T>
  void scalar(std::string_view name, T value) {
    std::memcpy(add(name, type_of<T>(), {}, false).data(), &value, sizeof value);
  }

  /// An input whose elements are independent draws of `draw(Random&)`.
  template <class T, class Draw>
  void random(std::string_view name, const Extents& extents, Draw draw) {
    const std::span<T> values = sliding<T>(name, extents);
    const std::uint64_t seed = generator().bits();
    constexpr std::size_t chunk = 1 << 16;
#pragma omp parallel for if (values.size() > 32 * chunk)
    for (std::size_t first = 0; first < values.size(); first += chunk) {
      Random source(Random(seed + first).bits());
      for (T& value : values.subspan(first, std::min(chunk, values.size() - first))) {
        value = static_cast<T>(std::invoke(draw, source));
      }
    }
  }

  /// An input to fill in, of which any stretch is a valid input too, as with sorted keys. The span
  /// is longer than `extents` say: each timed call sees another stretch, so no answer can be kept.
  template <class T>
  std::span<T> sliding(std::string_view name, const Extents& extents) {
    return typed<T>(add(name, type_of<T>(), extents, true));
  }

  /// An input to fill in that every call sees unchanged, such as a sparse matrix's row starts.
  template <class T>
  std::span<T> fixed(std::string_view name, const Extents& extents) {
    return typed<T>(add(name, type_of<T>(), extents, false));
  }

  virtual void output(std::string_view name, const Extents& extents) = 0;
  virtual Random& generator() = 0;

 protected:
  ~CaseBuilder() = default;
  virtual std::span<std::byte> add(std::string_view name, Type type, const Extents& extents,
                                   bool slides) = 0;

 private:
  template <class T>
  static std::span<T> typed(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

/// The arguments of one call, in host memory.
struct Arguments {
  struct Entry {
    std::string_view name;
    Type type;
    std::size_t count;
    const void* before;  // null for an output
    void* after;         // null for an input, and until there are results
  };
  Shape shape;
  std::vector<Entry> entries;

  template <class T>
  std::span<const T> input(std::string_view name) const {
    const Entry& entry = find(name, type_of<T>());
    return {static_cast<const T*>(entry.before), entry.count};
  }
  template <class T>
  std::span<T> output(std::string_view name) const {
    const Entry& entry = find(name, type_of<T>());
    return {static_cast<T*>(entry.after), entry.count};
  }
  template <class T>
  T scalar(std::string_view name) const {
    return input<T>(name)[0];
  }

 private:
  const Entry& find(std::string_view name, Type type) const {
    for (const Entry& entry : entries) {
      if (entry.name == name && entry.type == type) return entry;
    }
    throw std::logic_error("the problem has no such argument: " + std::string(name));
  }
};

struct Expected {
  double value = 0;
  double tolerance = 0;
};

/// How far a float sum of `terms` values or products may lie from the true one, whatever the order,
/// when their sizes add up to `magnitude`. Rounding errors add up as a random walk, not in the
/// worst case, which would hide a dropped term. Use exact cases beyond some thousand terms.
inline double sum_tolerance(double terms, double magnitude) {
  return 0x1p-24 * magnitude * std::min(terms + 1, 4 + 2 * std::sqrt(terms));
}

/// A mistake that a problem knows by its results.
struct Mistake {
  std::string cause;   // stable, such as "exclusive-scan"
  std::string advice;  // what the values show and what to think about, but not the solution
};

/// One call whose output is wrong. The results may hold anything, so never index with them.
struct WrongResults {
  const Arguments& arguments;      // with the whole outputs
  std::span<const double> actual;  // the elements of this answer's output that count
  std::span<const Expected> expected;

  /// Whether each element is what `formula(index)` gives, within about the right value's tolerance.
  /// The formula returns NaN where it has no opinion, which may be at half of them at most.
  bool follow(const std::function<double(std::size_t index)>& formula) const;
};

/// What one output must hold. Its functions may be called from several threads at once.
struct Answer {
  std::string output;
  /// The element at a flat index, computed in double precision.
  std::function<Expected(std::size_t index)> at;
  /// How many leading elements count, if not all of them.
  std::size_t count = SIZE_MAX;
  /// Where several answers are right, this judges instead and `at` is only an example. It gets the
  /// whole outputs, which may hold anything, and says what is wrong with them or nothing.
  std::function<std::string(const Arguments& with_results)> property;
  /// Optional: names a mistake that is particular to this problem. Never called for large cases.
  std::function<std::optional<Mistake>(const WrongResults& wrong)> diagnose;
};

/// How the CPU version of a problem is being run.
class CpuRun {
 public:
  CpuRun(int threads, double share) : threads_(threads), wanted_share_(share) {}

  int threads() const { return threads_; }
  /// The part of the whole job that was done.
  double share() const { return done_share_; }

  /// Calls `body(begin, end)` on pieces of [0, count), in parallel. A job too slow to time whole is
  /// cut short here, so nothing after it may rely on complete results to be safe.
  template <class Body>
  void for_range(std::size_t count, Body body) {
    const auto wanted = static_cast<std::size_t>(std::ceil(count * wanted_share_));
    const std::size_t done = std::min(count, std::max<std::size_t>(wanted, threads_));
    if (count > 0) done_share_ = static_cast<double>(done) / count;
    const std::size_t pieces = std::min<std::size_t>(done, threads_ == 1 ? 1 : 4 * threads_);
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (std::size_t i = 0; i < pieces; ++i) body(done * i / pieces, done * (i + 1) / pieces);
  }

 private:
  int threads_;
  double wanted_share_;
  double done_share_ = 1;
};

/// Marks a CPU version's inner function, so that the GPU is compared with a CPU at its best.
#if defined(__x86_64__) && !defined(__clang__)
#define PMPP_VECTORISED __attribute__((target_clones("avx2", "default"), optimize("O3")))
#else
#define PMPP_VECTORISED
#endif

struct Problem {
  std::string name;
  Description (*describe)();
  Work (*work)(const Shape& shape);
  void (*generate)(const Shape& shape, CaseBuilder& arguments);
  /// The answers may refer to the arguments' arrays, which outlive them.
  std::vector<Answer> (*answers)(const Arguments& arguments);
  /// The same job as a good CPU program does it, in the kernel's precision. Outputs start as zeros.
  void (*run_on_cpu)(const Arguments& arguments, CpuRun& cpu);
};

/// A problem's file ends with one of these, and nothing else needs to know of it.
struct RegisteredProblem {
  explicit RegisteredProblem(Problem problem);
};

}  // namespace pmpp
