#include "grader/simulator/observers/races/diagnosis.hpp"

namespace pmpp::simulator::races {
namespace {

/// A conflict seen from its store, so that it does not matter which thread happened to be first.
struct Sides {
  Sides(const Conflict& conflict, const Habits& habits)
      : store(conflict.later.kind == AccessKind::store ? conflict.later : conflict.earlier),
        other(conflict.later.kind == AccessKind::store ? conflict.earlier : conflict.later),
        store_origin(habits.origin(store)),
        other_origin(habits.origin(other)),
        apart(distance(store.thread, other.thread)) {}

  /// Whether both threads are reading the element in order to write it.
  [[nodiscard]] bool both_update() const {
    if (!store.is_rewrite) return false;
    if (other.kind == AccessKind::load) return store_origin.own_load == other.origin;
    return other.kind == AccessKind::atomic || other.is_rewrite;
  }

  const Access& store;
  const Access& other;
  const AccessOrigin& store_origin;
  const AccessOrigin& other_origin;
  Distance apart;
};

Mistake classify_update(const Sides& sides, const Habits& habits) {
  if (sides.store_origin.is_under_lock && habits.has_seen_unlock()) return Mistake::unfenced_lock;
  if (sides.store_origin.is_conditional) return Mistake::check_then_set;
  return sides.apart == Distance::grid ? Mistake::lost_update_between_blocks : Mistake::lost_update;
}

Mistake classify_stores(const Sides& sides) {
  if (sides.store_origin.line != sides.other_origin.line) return Mistake::unordered_stores;
  const bool is_same_thread_index = sides.store.thread.in_block() == sides.other.thread.in_block();
  return is_same_thread_index ? Mistake::same_elements : Mistake::colliding_stores;
}

Mistake classify_store_and_load(const Sides& sides) {
  if (sides.apart == Distance::warp) return Mistake::lockstep;
  if (!sides.store.is_refill) return Mistake::missing_barrier;
  const bool feeds_store =
      sides.store_origin.is_in_place &&
      sides.other_origin.line->where.line <= sides.store_origin.line->where.line;
  // The reader has just done a step in place itself, and now wants that step's results.
  if (sides.store_origin.is_in_place && sides.other.follows_store)
    return Mistake::missing_barrier_between_steps;
  return feeds_store ? Mistake::in_place : Mistake::overwrite_before_barrier;
}

}  // namespace

bool needs_order(const Conflict& conflict, const Habits& habits) {
  const Sides sides(conflict, habits);
  if (!sides.store.is_strong() || !sides.other.is_strong()) return true;
  if (sides.store.strength == Strength::atomic || sides.other.strength == Strength::atomic) {
    return sides.apart == Distance::grid &&
           (sides.store.is_block_scoped || sides.other.is_block_scoped);
  }

  // Both are volatile, which is right for flags and status words, but not for data. Data is what
  // the lanes of a warp store side by side with no fence in sight, or what threads increment.
  const bool is_shared = conflict.object->space == Space::shared;
  const bool is_in_warp = sides.apart == Distance::warp;
  if (sides.store.follows_fence) return sides.store.is_spread && is_shared && is_in_warp;
  return (sides.store.is_spread && (is_shared || is_in_warp)) ||
         (sides.both_update() && !sides.store_origin.is_conditional);
}

Mistake classify(const Conflict& conflict, Ordered ordered, bool was_signalled,
                 const Habits& habits) {
  if (conflict.earlier.time == in_flight) return Mistake::missing_wait;
  const Sides sides(conflict, habits);
  if (ordered == Ordered::loosely) {
    return sides.apart == Distance::warp ? Mistake::shuffle_as_barrier : Mistake::writer_side_fence;
  }
  if (sides.store.is_block_scoped || sides.other.is_block_scoped) {
    if (sides.store.is_strong() && sides.other.is_strong()) return Mistake::narrow_scope;
  }
  if (sides.store.strength != Strength::plain && sides.other.strength != Strength::plain &&
      !(sides.store.is_strong() && sides.other.is_strong())) {
    return Mistake::plain_store_to_atomic;
  }

  const bool in_grid = sides.apart == Distance::grid;
  if (sides.store.kind != AccessKind::store) {
    return in_grid ? Mistake::read_by_other_block : Mistake::read_during_atomics;
  }
  if (sides.both_update()) return classify_update(sides, habits);
  if (sides.other.kind == AccessKind::atomic) {
    return in_grid ? Mistake::clear_by_other_block : Mistake::clear_during_atomics;
  }
  if (sides.other.kind == AccessKind::store) return classify_stores(sides);
  if (!in_grid) return classify_store_and_load(sides);
  if (!was_signalled) return Mistake::between_blocks;
  const bool load_came_second = conflict.later.kind == AccessKind::load;
  return load_came_second ? Mistake::missing_fence : Mistake::overwrite_after_flag;
}

}  // namespace pmpp::simulator::races
