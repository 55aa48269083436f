#pragma once

#include "grader/problems/problem.hpp"

// The scan problems' shared parts. `heads` marks the elements at which the sum starts again, and is
// empty for a plain scan.
namespace pmpp {

/// The running sum of a stretch of elements, and whether a head cuts it off from earlier ones.
template <class Sum>
struct Stretch {
  Sum sum = 0;
  bool has_head = false;

  Sum after(Sum before) const { return has_head ? sum : before + sum; }
};

template <class Sum, class T>
Stretch<Sum> sum_stretch(std::span<const T> input, std::span<const std::uint8_t> heads,
                         std::size_t begin, std::size_t end) {
  std::size_t start = heads.empty() ? begin : end;
  while (start > begin && heads[start - 1] == 0) --start;
  const bool has_head = start > begin;
  Sum sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = has_head ? start - 1 : begin; i < end; ++i) sum += input[i];
  return {sum, has_head};
}

/// Gives any element of an inclusive scan quickly, without holding them all.
template <class T>
class RunningSums {
 public:
  explicit RunningSums(std::span<const T> input, std::span<const std::uint8_t> heads = {})
      : input_(input), heads_(heads), before_(input.size() / step + 1) {
    std::vector<Stretch<double>> steps(input.size() / step);
#pragma omp parallel for if (input.size() > (1 << 21))
    for (std::size_t i = 0; i < steps.size(); ++i)
      steps[i] = sum_stretch<double>(input, heads, i * step, (i + 1) * step);
    for (std::size_t i = 0; i < steps.size(); ++i) before_[i + 1] = steps[i].after(before_[i]);
  }

  double at(std::size_t index) const {
    return sum_stretch<double>(input_, heads_, index / step * step, index + 1)
        .after(before_[index / step]);
  }

 private:
  static constexpr std::size_t step = 64;

  std::span<const T> input_;
  std::span<const std::uint8_t> heads_;
  std::vector<double> before_;  // the running sum at the start of each step
};

/// One core scans in a single pass. Several first sum a piece each, to learn where to start from.
template <class T>
void scan_on_cpu(std::span<const T> input, std::span<const std::uint8_t> heads, std::span<T> output,
                 CpuRun& cpu) {
  const std::size_t pieces = cpu.threads();
  const auto edge = [&](std::size_t piece) { return input.size() * piece / pieces; };
  std::vector<Stretch<T>> totals(pieces - 1);
#pragma omp parallel for num_threads(cpu.threads())
  for (std::size_t piece = 0; piece < totals.size(); ++piece)
    totals[piece] = sum_stretch<T>(input, heads, edge(piece), edge(piece + 1));

  cpu.for_range(pieces, [&](std::size_t first, std::size_t last) {
    T sum = 0;
    for (std::size_t piece = 0; piece < first; ++piece) sum = totals[piece].after(sum);
    const std::size_t end = edge(last);
    if (heads.empty()) {
      for (std::size_t i = edge(first); i < end; ++i) output[i] = sum += input[i];
    } else {
      // A product, because a branch on random heads would be mispredicted.
      for (std::size_t i = edge(first); i < end; ++i)
        output[i] = sum = sum * (1 - heads[i]) + input[i];
    }
  });
}

}  // namespace pmpp
