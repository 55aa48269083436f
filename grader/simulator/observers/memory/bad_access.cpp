#include "grader/simulator/observers/memory/bad_access.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

struct Diagnosis {
  const char* cause;
  std::string advice;
};

constexpr std::uint64_t commonest_element = 4;

const char* verb(AccessKind kind) {
  return kind == AccessKind::load ? "read" : kind == AccessKind::store ? "wrote" : "updated";
}

bool is_host_memory(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  unsigned char resident = 0;
  return mincore(reinterpret_cast<void*>(address / page * page), 1, &resident) == 0;
}

bool is_flat(const Launch& launch) {
  return volume(launch.grid) * volume(launch.block) ==
         std::uint64_t{launch.grid[0]} * launch.block[0];
}

/// An access beyond the end of an object, measured in its elements.
class Overrun {
 public:
  Overrun(const BadAccess& access, const Launch& launch, const ObjectView& view)
      : access_(access),
        launch_(launch),
        element_(view.element_bytes != 0 ? view.element_bytes : access.size),
        count_(access.object->size / element_),
        reach_((access.highest_end + element_ - 1) / element_),
        threads_(volume(launch.grid) * volume(launch.block)) {}

  [[nodiscard]] Diagnosis diagnose() const {
    if (access_.object->kind == ObjectKind::dynamic_shared) return in_dynamic_shared();
    if (is_sized_in_elements()) {
      return {"size-in-elements",
              "Allocation sizes are in bytes. Did you give a number of elements?"};
    }
    if (access_.object->space == Space::shared && access_.block_number != 0 && is_far()) {
      return {"global-index-in-shared",
              "Only the first block stays inside. Each block has its own copy of a shared array: "
              "should this index depend on blockIdx?"};
    }
    if (reach_ == count_ + 1) {
      return {"off-by-one",
              "That is exactly one past the end. Look at the comparison that limits this index "
              "(< or <=?), and at any + 1 that is added after it."};
    }
    if (access_.object->space == Space::global) return in_global();
    if (access_.object->space == Space::shared) {
      return {"tile-too-small",
              "Work out the largest index that a thread of the block uses. Does the array's size "
              "match the launch, with room for any halo on both sides?"};
    }
    return {"array-too-small", "Compare the array's declared size with the range of this index."};
  }

 private:
  [[nodiscard]] bool is_far() const { return reach_ >= 2 * count_; }

  [[nodiscard]] bool is_overhanging_vector() const {
    const auto size = static_cast<std::int64_t>(access_.object->size);
    return access_.size > element_ && access_.highest_end - access_.size < size;
  }

  /// The kernel uses as many elements as there are bytes, give or take a block's spare threads.
  [[nodiscard]] bool is_sized_in_elements() const {
    const Object& object = *access_.object;
    if (object.kind == ObjectKind::argument || object.kind == ObjectKind::variable) return false;
    return element_ > 1 && reach_ == object.size;
  }

  [[nodiscard]] bool is_by_spare_threads() const {
    if (access_.in_inner_block || !access_.by_last_thread) return false;
    if (access_.block_number == 0 && access_.thread_number == 0) return false;
    // In one dimension each thread has its own few elements, so the last one ends at a multiple.
    return is_flat(launch_) ? reach_ % threads_ == 0 : count_ % threads_ != 0;
  }

  [[nodiscard]] bool is_by_spare_block() const {
    return is_flat(launch_) && access_.block_number != 0 && access_.thread_number == 0 &&
           access_.by_last_thread && std::cmp_equal(access_.offset, access_.object->size);
  }

  [[nodiscard]] Diagnosis in_dynamic_shared() const {
    if (access_.object->size == 0) {
      return {"dynamic-shared-omitted",
              "An `extern __shared__` array has no size of its own. The third argument between "
              "<<< and >>> gives it one, in bytes."};
    }
    const std::uint64_t widest = std::max(element_, commonest_element);
    if (is_sized_in_elements() || reach_ * element_ == access_.object->size * widest) {
      return {"dynamic-shared-in-elements",
              "The third argument between <<< and >>> is in bytes. Did you give a number of "
              "elements?"};
    }
    return {
        "dynamic-shared-too-small",
        "The third argument between <<< and >>> must cover, in bytes, everything that the "
        "block keeps in `extern __shared__` memory. Is that too small, or this index too large?"};
  }

  [[nodiscard]] Diagnosis in_global() const {
    if (is_by_spare_block()) {
      return {"spare-blocks",
              fmt::format(
                  "Block {} begins just where the array ends, so it has no element of its own. "
                  "Does the launch, <<<blocks, threads in each>>>, have too many blocks? Or does "
                  "each block start too far on?",
                  access_.block_number)};
    }
    if (is_by_spare_threads()) {
      return {"spare-threads",
              "The grid is rounded up to whole blocks, so the last block has spare threads that "
              "have no element of their own. What keeps them from this access?"};
    }
    if (is_overhanging_vector()) {
      return {"past-the-end",
              "This access begins inside the array and ends outside it. What should happen to the "
              "last elements, when they are too few to fill a whole vector?"};
    }
    if (!is_flat(launch_)) {
      return {is_far() ? "far-overrun" : "past-the-end",
              "Which dimension does x cover, and how long is a row? Check each coordinate against "
              "its own limit, a neighbour's too."};
    }
    // A few elements too far is twice the size of a tiny array.
    if (is_far() && reach_ > count_ + warp_size) {
      return {"far-overrun",
              "That is far beyond the end, so look at the formula and not just its limit: is "
              "something multiplied twice, or by the wrong size, or is the array smaller than the "
              "kernel assumes?"};
    }
    return {
        "past-the-end",
        "A thread that has an element of its own may still reach beyond the end for another, "
        "such as a neighbour or the rest of a tile. Is this very index compared with the size?"};
  }

  const BadAccess& access_;
  const Launch& launch_;
  std::uint64_t element_;
  std::uint64_t count_;
  std::uint64_t reach_;  // how many elements it would take to hold every access
  std::uint64_t threads_;
};

/// An unsigned index that went below zero lands 2^32 elements further on.
std::int64_t unwrapped(const BadAccess& access, const ObjectView& view) {
  const std::int64_t element = view.element_bytes != 0 ? view.element_bytes : access.size;
  const std::int64_t wrapped = access.offset - (element << 32);
  return wrapped < 0 && wrapped > -(std::int64_t{1} << 24) ? wrapped : access.offset;
}

std::string valid_range(const ObjectView& view, const Object& object) {
  const std::string name = subject(view, object);
  if (object.kind == ObjectKind::dynamic_shared) {
    std::string text = "the launch gave it " + counted(object.size, "byte");
    if (object.size == 0 || view.counts.size() != 1) return text;
    return fmt::format("{}, enough for {}", text, counted(view.counts[0], "element"));
  }
  if (view.element_bytes == 0 || view.start != 0 || object.size < view.element_bytes) {
    return fmt::format("{} has {}", view.name.empty() ? "it" : name, counted(object.size, "byte")) +
           (view.start != 0 ? fmt::format(" in all, from byte {}", -view.start) : "");
  }
  const std::uint64_t count = object.size / view.element_bytes;
  if (count == 1) return name + " holds a single value";
  const auto size = static_cast<std::uint32_t>(view.element_bytes);
  return fmt::format("{} has {}, {} to {}", name, counted(count, "element"), view.element(0, size),
                     view.element(static_cast<std::int64_t>((count - 1) * size), size));
}

Diagnosis diagnose_stray(const BadAccess& access, const ObjectView& view, std::string& what) {
  const std::uint64_t pointer = view.name.empty() ? access.address : view.start;
  const std::string name = view.name.empty() ? "the pointer" : '`' + view.name + '`';
  constexpr std::uint64_t nearly_null = 1 << 20;
  if (pointer < nearly_null) {
    what = name + " is null";
    return {"null-pointer",
            "Was it ever given memory? cudaMalloc must run first, succeed, and change this very "
            "pointer, not a copy of it."};
  }
  if (is_host_memory(pointer)) {
    what = name + " points to the host's memory";
    return {"host-pointer",
            "A kernel cannot reach the CPU's memory, even through a pointer inside a struct. Which "
            "pointer holds the device's copy of this data?"};
  }
  what = "no memory lies at that address";
  return {"wild-pointer", "Either the pointer was never set, or the index is enormous."};
}

Diagnosis diagnose(const BadAccess& access, const Launch& launch, const ObjectView& view,
                   std::string& what) {
  const Object& object = *access.object;
  if (access.problem == AccessProblem::freed) {
    what = "that memory has been freed";
    return {"use-after-free", "Free memory only after the last kernel that uses it."};
  }
  if (access.problem == AccessProblem::misaligned) {
    what = fmt::format("an access of {0} bytes needs an address that is a multiple of {0}",
                       access.size);
    return {"misaligned",
            "Casting a pointer to a wider type does not move it. Is every offset that leads here, "
            "such as a row's length or an earlier array's size, a multiple of that type's size?"};
  }
  if (access.problem == AccessProblem::wrong_space) {
    const bool is_constant = object.space == Space::constant;
    what = is_constant ? "kernels cannot change constant memory"
                       : "this operation does not work on that kind of memory";
    return {"wrong-memory-space", is_constant ? "Only the host fills a __constant__ variable."
                                              : "Which kind of memory does this pointer lead to?"};
  }
  what = valid_range(view, object);
  if (unwrapped(access, view) >= 0) return Overrun(access, launch, view).diagnose();
  if (access.offset > 0) what += " (an unsigned index below zero wraps round to a huge one)";
  return {
      "negative-index",
      object.space == Space::shared
          ? "The first threads of a block have no neighbour before them. Should they skip this, "
            "or does the tile need a halo that shifts every index?"
          : "The first elements have no neighbour before them. What should happen at that edge? "
            "If the index was read from an array, can it be a marker such as -1 for padding? "
            "If it counts from a middle, as -radius does, must it be shifted to start at 0?"};
}

}  // namespace

Finding explain(const BadAccess& access, const Launch& launch, Names& names) {
  Finding finding = access.place;
  std::string target;
  std::string what;
  Diagnosis diagnosis{};
  if (access.object == nullptr) {
    const ObjectView view = names.view_of_stray(access.address, launch);
    finding.variable = view.element(static_cast<std::int64_t>(access.address), access.size);
    target = view.name.empty() ? "through a bad pointer" : '`' + finding.variable + '`';
    diagnosis = diagnose_stray(access, view, what);
  } else {
    const Object& object = *access.object;
    const ObjectView view = names.view(object, access.offset, launch.kernel);
    const std::int64_t offset = unwrapped(access, view);
    finding.variable = view.element(offset, access.size);
    target = element_subject(view, object, offset, access.size);
    if (view.element_bytes != 0 && access.size > view.element_bytes) {
      target = fmt::format("{} bytes from {} on", access.size, target);
    }
    diagnosis = diagnose(access, launch, view, what);
    if (object.allocated_at.line != 0) {
      finding.related.push_back(
          {object.allocated_at, "allocated here, with " + counted(object.size, "byte")});
    }
    if (object.freed && object.freed_at.line != 0) {
      finding.related.push_back({object.freed_at, "freed here"});
    }
  }
  finding.kind = "out-of-bounds";
  finding.cause = diagnosis.cause;
  finding.advice = std::move(diagnosis.advice);
  finding.message = fmt::format("{} {} {}, but {}.", thread_name(*finding.block, *finding.thread),
                                verb(access.kind), target, what);
  return finding;
}

}  // namespace pmpp::simulator
