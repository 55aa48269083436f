#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace pmpp::simulator::races {

/// An array whose pages appear when they are first written.
template <class T>
class SparseArray {
 public:
  /// Null if the element's page has never been written.
  [[nodiscard]] T* find(std::size_t index) const {
    const std::size_t page = index / page_size;
    return page < pages_.size() && pages_[page] ? &(*pages_[page])[index % page_size] : nullptr;
  }
  T& operator[](std::size_t index) {
    T* element = find(index);
    return element != nullptr ? *element : add_page(index);
  }

  /// Turns each element into `copies` equal ones.
  void stretch(std::size_t copies) {
    const auto old = std::exchange(pages_, {});
    for (std::size_t page = 0; page < old.size(); ++page) {
      for (std::size_t i = 0; old[page] && i < page_size * copies; ++i) {
        (*this)[page * page_size * copies + i] = (*old[page])[i / copies];
      }
    }
  }

 private:
  static constexpr std::size_t page_size = 256;
  using Page = std::array<T, page_size>;

  [[gnu::noinline]] T& add_page(std::size_t index) {
    const std::size_t page = index / page_size;
    pages_.resize(std::max(pages_.size(), page + 1));
    pages_[page] = std::make_unique<Page>();
    return *find(index);
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

/// The accesses to each cell of an object that a later one could race with. A cell is a word until
/// something smaller is accessed, so neighbouring bytes are never confused.
template <class Record>
struct Shadow {
  /// Of any number of accesses that cannot race with each other, two that lie far apart are kept.
  /// Whoever comes next is then at least as far from one of them.
  using Pair = std::array<Record, 2>;

  unsigned shift = 2;  // a cell has 2^shift bytes
  SparseArray<Record> stores;
  SparseArray<Pair> loads;
  SparseArray<Pair> updates;  // atomic read-modify-writes

  /// Makes the cells small enough that `bytes` is a whole number of them.
  void fit(std::uint64_t bytes) {
    const auto needed = static_cast<unsigned>(std::countr_zero(bytes));
    if (needed >= shift) return;
    const std::size_t copies = std::size_t{1} << (shift - needed);
    stores.stretch(copies);
    loads.stretch(copies);
    updates.stretch(copies);
    shift = needed;
  }
};

}  // namespace pmpp::simulator::races
