#include "grader/cases/huge_pages.hpp"

#include <sys/mman.h>

#include <atomic>

namespace pmpp {
namespace {

constexpr std::size_t page_bytes = 2 << 20;
constexpr int collapse = 25;  // MADV_COLLAPSE, which older C libraries do not name

bool make_huge(std::byte* page) {
  [[maybe_unused]] const std::byte touched = *static_cast<volatile std::byte*>(page);  // no hole
  return madvise(page, page_bytes, collapse) == 0;
}

}  // namespace

void prefer_huge_pages(const SharedMemory& memory) {
  const std::size_t pages = memory.size() / page_bytes;
  std::atomic<bool> are_left = pages >= 4 && make_huge(memory.data());
#pragma omp parallel for if (are_left)
  for (std::size_t page = 1; page < pages; ++page) {
    if (are_left && !make_huge(memory.data() + page * page_bytes)) are_left = false;
  }
}

}  // namespace pmpp
