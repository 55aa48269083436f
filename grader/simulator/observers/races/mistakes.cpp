#include "grader/simulator/observers/races/mistakes.hpp"

#include <fmt/format.h>

#include <cctype>

namespace pmpp::simulator::races {
namespace {

struct Entry {
  Mistake mistake;
  Wording wording;
};

constexpr std::string_view lost_update_advice =
    "An update is three steps: read, compute, write. When two threads read the same old value, "
    "the second write wipes out the first. What would make the three steps one?";

constexpr std::array entries{
    Entry{Mistake::missing_wait,
          {"missing-wait", true, "{} is used while an asynchronous copy is still filling it.",
           "The copy returns at once and its data arrives later. A barrier waits for threads, not "
           "for their copies. Which copies has the thread waited for by this line?"}},
    Entry{Mistake::check_then_set,
          {"check-then-set", false, "Several threads test an element of {} and then set it.",
           "Two threads can both pass the test before either has written, and then both act as if "
           "they were the only one. The test and the write must be one indivisible step."}},
    Entry{Mistake::unfenced_lock,
          {"missing-fence", false,
           "Threads take turns to update {}, but may not see each other's "
           "results.",
           "An atomic on the lock says nothing about other memory: the next owner can get the lock "
           "before the last owner's write has reached it. What orders one write before another? "
           "If that atomic is no lock, and several threads get past it at once, this update must "
           "be atomic too."}},
    Entry{Mistake::lost_update_between_blocks,
          {"lost-update", false, "Threads of different blocks update one element of {} at once.",
           lost_update_advice}},
    Entry{Mistake::same_elements,
          {"same-elements", false, "Every block writes the same elements of {}.",
           "Only the last block's values remain, and any block may be last. Should each block have "
           "elements of its own, or should the blocks' results be combined?"}},
    Entry{Mistake::colliding_stores,
          {"conflicting-stores", false, "Threads write different values to one element of {}.",
           "Only one of the values survives, and it can be any. Is each thread meant to have a "
           "place of its own? Work out the index for the two threads shown."}},
    Entry{Mistake::clear_by_other_block,
          {"clear-during-atomics", false, "One block sets {} while others update it atomically.",
           "Blocks run in any order and a barrier holds only one block, so this store can wipe out "
           "what the others have already added. When could it be done before any block starts?"}},
    Entry{Mistake::clear_during_atomics,
          {"clear-during-atomics", false, "{} is set while other threads update it atomically.",
           "Atomics are safe only against other atomics. A slow warp can do this store after a "
           "fast one has begun to count, and those counts are lost. What keeps the phases apart?"}},
    Entry{Mistake::read_by_other_block,
          {"read-during-atomics", true, "{} is read while other blocks are still updating it.",
           "The value is final only when every block is done, and a barrier holds only one block. "
           "At what point are all of a kernel's blocks known to have finished?"}},
    Entry{Mistake::read_during_atomics,
          {"read-during-atomics", true, "{} is read while other threads are still updating it.",
           "A fast warp gets here before the slow ones have made their updates, and reads a "
           "partial result. What tells it that everyone has finished?"}},
    Entry{Mistake::between_blocks,
          {"between-blocks", true, "One block reads a part of {} that another block writes.",
           "Blocks run in any order, perhaps one after another, and __syncthreads() holds only the "
           "threads of one block. The read may get the old value or the new. Which do you need, "
           "and what could guarantee it?"}},
    Entry{Mistake::missing_fence,
          {"missing-fence", false,
           "{} is handed to another block, but may arrive after the flag "
           "that announces it.",
           "Other blocks can see a thread's writes in a different order from the one it made them "
           "in, even if one is atomic. What makes the data visible to the whole GPU first?"}},
    Entry{Mistake::missing_barrier,
          {"missing-barrier", true, "{} can be read before it has been written.",
           "The warps of a block run at their own pace, so one can get here while another has not "
           "yet stored its part. Where must everyone have finished writing?"}},
    Entry{Mistake::missing_barrier_between_steps,
          {"missing-barrier", true, "One step reads {} before the step before it has finished.",
           "Each step uses what other threads produced in the last one, but a fast warp can be "
           "steps ahead of a slow one. What keeps them in the same step?"}},
    Entry{Mistake::lost_update,
          {"lost-update", false, "Several threads update one element of {} at once.",
           lost_update_advice}},
    Entry{Mistake::overwrite_before_barrier,
          {"overwrite-before-barrier", false, "{} is overwritten while it is still being read.",
           "A fast warp can come here with the next values while a slow one still needs the "
           "present ones. Waiting until the data is ready is half of it: when is everyone done "
           "with it?"}},
    Entry{Mistake::in_place,
          {"in-place", false, "{} is updated in place while other threads read it.",
           "Within one step, a thread may get its neighbour's old value or its new one, depending "
           "on who is first. How can every read of a step see only the step before?"}},
    Entry{Mistake::unordered_stores,
          {"conflicting-stores", false, "Two lines write one element of {}, in either order.",
           "Different threads run these lines, so the one that comes later in the code need not "
           "come later in time. Should both write it? If so, what makes one wait?"}},
    Entry{Mistake::narrow_scope,
          {"narrow-scope", false, "Different blocks update {} with an atomic meant for one block.",
           "A block-scoped atomic is indivisible only among the threads of that block. Who else "
           "uses this element?"}},
    Entry{Mistake::lockstep,
          {"lockstep", true,
           "Lanes of one warp pass values through {} without waiting for each "
           "other.",
           "The lanes of a warp need not run in step: since Volta they can drift apart, and "
           "`volatile` does not hold them together. Each read of another lane's value, and each "
           "write over it, needs the lanes to meet first."}},
    Entry{Mistake::repeated_work,
          {"same-elements", false, "Every block writes the same values to the same elements of {}.",
           "The blocks repeat each other's work. If each is meant to have a part of its own, what "
           "in the index tells one block from another?"}},
    Entry{Mistake::plain_store_to_atomic,
          {"plain-store-to-atomic", false,
           "A plain store sets {}, which other threads access "
           "atomically.",
           "Clamping a counter or setting a flag this way works on today's GPUs, but CUDA's memory "
           "model calls it a race. An atomic store would be beyond doubt."}},
    Entry{Mistake::writer_side_fence,
          {"writer-side-fence", true, "{} is handed over with a fence on the writer's side only.",
           "This is common and works on today's GPUs. CUDA's memory model also asks for a fence, "
           "or an acquiring load, between seeing the flag and using the data."}},
    Entry{Mistake::overwrite_after_flag,
          {"overwrite-after-flag", false, "{} is overwritten on the word of a flag with no fence.",
           "This is safe only if the other block had used what it read before it set its flag. "
           "CUDA's memory model asks for a fence on each side."}},
    Entry{Mistake::shuffle_as_barrier,
          {"shuffle-as-barrier", true,
           "Only a shuffle, a vote or a fragment's load or store separates these accesses to {}.",
           "That brings the lanes together, but CUDA promises to order their memory accesses only "
           "at __syncwarp()."}},
};

constexpr bool lists_each_in_order() {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].mistake != static_cast<Mistake>(i)) return false;
  }
  return entries.back().mistake == Mistake::shuffle_as_barrier;
}
static_assert(lists_each_in_order());

std::string coordinates(const Index3& index, const Index3& size) {
  if (size[2] > 1) return fmt::format("({}, {}, {})", index[0], index[1], index[2]);
  if (size[1] > 1) return fmt::format("({}, {})", index[0], index[1]);
  return std::to_string(index[0]);
}

}  // namespace

Wording wording_of(Mistake mistake) {
  return entries[static_cast<std::size_t>(mistake)].wording;
}

std::string describe_thread(const Launch& launch, const Index3& block, const Index3& thread) {
  return fmt::format("thread {} of block {}", coordinates(thread, launch.block),
                     coordinates(block, launch.grid));
}

std::string describe_element(const std::string& element, std::uint64_t offset) {
  return element.empty() ? fmt::format("byte {}", offset) : fmt::format("`{}`", element);
}

std::string capitalised(std::string sentence) {
  if (!sentence.empty()) sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  return sentence;
}

}  // namespace pmpp::simulator::races
