#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "grader/simulator/observers/names/names.hpp"
#include "grader/simulator/observers/races/habits.hpp"
#include "grader/simulator/observers/races/mistakes.hpp"
#include "grader/simulator/observers/races/ordering.hpp"

namespace pmpp::simulator::races {

/// Two accesses to one cell, by different threads, of which at least one writes.
struct Conflict {
  const Object* object = nullptr;
  std::uint32_t offset = 0;
  Access earlier;
  Access later;
};

/// Whether two such accesses need an order at all. Atomics and flags are made to be used without.
bool needs_order(const Conflict& conflict, const Habits& habits);

/// The kind of mistake that leaves them without a firm one. `was_signalled` says that the earlier
/// block may have told the later one through a flag.
Mistake classify(const Conflict& conflict, Ordered ordered, bool was_signalled,
                 const Habits& habits);

/// Gathers the races of a launch, and turns them into one finding for each bug.
class Diagnosis {
 public:
  explicit Diagnosis(const Habits& habits) : habits_(habits) {}

  void begin_launch(bool is_optimised);
  void add(Mistake mistake, const Conflict& conflict);
  /// Whether so many races have been seen that more would tell nothing new.
  [[nodiscard]] bool has_enough() const { return errors_ > (1U << 18); }
  /// Leaves out the bugs that earlier launches showed.
  std::vector<Finding> conclude(const Launch& launch, Names& names);

 private:
  struct Race {
    Mistake mistake;
    Conflict conflict;
  };

  [[nodiscard]] bool is_excused(const Conflict& conflict) const;
  [[nodiscard]] std::vector<Race> ranked_races() const;
  [[nodiscard]] std::pair<Access, Access> blamed_first(const Race& race) const;
  [[nodiscard]] Finding explain(const Race& race, const Launch& launch, Names& names) const;

  const Habits& habits_;
  bool is_optimised_ = false;
  std::uint32_t errors_ = 0;
  /// An example for each mistake, object, pair of instructions and place in a vector.
  std::map<std::tuple<Mistake, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>,
           Conflict>
      examples_;
  std::set<const Line*> lines_with_errors_;
  std::set<const Line*> lines_with_notes_;
};

}  // namespace pmpp::simulator::races
