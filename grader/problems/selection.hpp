#pragma once

#include <bit>
#include <memory>
#include <numeric>

#include "grader/problems/keys.hpp"

namespace pmpp::keys {

/// The indices in [0, n) that pass a test, at one bit each: cheap enough for every timed call.
class Selection {
 public:
  template <class Keep>
  Selection(std::size_t n, Keep keep) : masks_((n + 63) / 64), before_(masks_.size() + 1) {
#pragma omp parallel for if (n > parallel_count)
    for (std::size_t word = 0; word < masks_.size(); ++word) {
      std::uint64_t mask = 0;
      for (std::size_t i = 64 * word; i < std::min(n, 64 * word + 64); ++i)
        mask |= std::uint64_t{keep(i)} << i % 64;
      masks_[word] = mask;
      before_[word + 1] = std::popcount(mask);
    }
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }

  std::size_t size() const { return before_.back(); }

  /// The index that has `rank` selected ones before it.
  std::size_t operator[](std::size_t rank) const {
    const std::size_t word = std::ranges::upper_bound(before_, rank) - before_.begin() - 1;
    std::uint64_t mask = masks_[word];
    for (std::size_t skipped = before_[word]; skipped < rank; ++skipped) mask &= mask - 1;
    return 64 * word + std::countr_zero(mask);
  }

 private:
  std::vector<std::uint64_t> masks_;
  std::vector<std::size_t> before_;
};

inline std::optional<Mistake> diagnose_lost_order(const WrongResults& wrong) {
  if (contents_of(wrong) != Contents::same) return std::nullopt;
  return Mistake{"order-lost",
                 "The right values are all there, in the wrong order. A value's place is the "
                 "number of kept values before it in the input. An atomic counter hands out "
                 "places in the order of arrival instead."};
}

/// The answers `count` and `output`, in that order, of a problem that packs the elements of `input`
/// whose index passes `keep`.
template <class Keep>
std::vector<Answer> packed_answers(std::span<const int> input, Keep keep) {
  const auto kept = std::make_shared<const Selection>(input.size(), keep);
  return {{.output = "count",
           .at = [=](std::size_t) { return Expected{static_cast<double>(kept->size())}; }},
          {.output = "output",
           .at = [=](std::size_t i) { return Expected{static_cast<double>(input[(*kept)[i]])}; },
           .count = kept->size(),
           .diagnose = diagnose_lost_order}};
}

/// The CPU version of such a problem. One thread needs one pass; several count their pieces first.
template <class Keep>
void pack_on_cpu(const Arguments& arguments, int threads, Keep keep) {
  const auto input = arguments.input<int>("input");
  const auto output = arguments.output<int>("output");
  const std::size_t n = input.size();
  // It stores every element and moves on after the kept ones, so there is no branch to mispredict.
  const auto pack = [=](std::size_t i, std::size_t place, std::size_t end_place) {
    for (; i < n && place < end_place; ++i) {
      output[place] = input[i];
      place += keep(i);
    }
    return place;
  };
  int& count = arguments.output<int>("count")[0];
  if (threads == 1) {
    count = pack(0, 0, n);
    return;
  }
  std::vector<std::size_t> starts(threads + 1);
#pragma omp parallel for num_threads(threads)
  for (int piece = 0; piece < threads; ++piece) {
    std::size_t kept = 0;
    const std::size_t end = n * (piece + 1) / threads;
    for (std::size_t i = n * piece / threads; i < end; ++i) kept += keep(i);
    starts[piece + 1] = kept;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
#pragma omp parallel for num_threads(threads)
  for (int piece = 0; piece < threads; ++piece)
    pack(n * piece / threads, starts[piece], starts[piece + 1]);
  count = starts.back();
}

}  // namespace pmpp::keys
