#include "grader/simulator/observers/races/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/simulator/observers/races/code_shape.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator::races {
namespace {

bool loses_updates(Mistake mistake) {
  return mistake == Mistake::lost_update || mistake == Mistake::lost_update_between_blocks ||
         mistake == Mistake::check_then_set || mistake == Mistake::unfenced_lock;
}

bool is_between_stores(Mistake mistake) {
  return mistake == Mistake::same_elements || mistake == Mistake::colliding_stores ||
         mistake == Mistake::unordered_stores;
}

std::string_view verb_of(const Access& access) {
  if (access.time == in_flight) return "starts a copy to";
  if (access.kind == AccessKind::atomic) return "atomically updates";
  return access.kind == AccessKind::load ? "reads" : "writes";
}

}  // namespace

void Diagnosis::begin_launch(bool is_optimised) {
  is_optimised_ = is_optimised;
  errors_ = 0;
  examples_.clear();
}

void Diagnosis::add(Mistake mistake, const Conflict& conflict) {
  const auto is_library = [&](const Access& access) {
    return habits_.origin(access).instruction->is_library;
  };
  // A library's looser forms are not the student's concern.
  if (is_note(mistake) && is_library(conflict.earlier) && is_library(conflict.later)) return;
  if (is_excused(conflict)) return;
  if (!is_note(mistake)) ++errors_;
  constexpr std::uint32_t widest_access = 16;
  examples_.try_emplace({mistake, conflict.object->id, +conflict.earlier.origin,
                         +conflict.later.origin, conflict.offset % widest_access},
                        conflict);
}

bool Diagnosis::is_excused(const Conflict& conflict) const {
  const auto is_peek_at = [&](const Access& load, const Access& write) {
    return write.strength != Strength::plain && habits_.is_peek(load) && !load.is_strong();
  };
  return is_peek_at(conflict.earlier, conflict.later) ||
         is_peek_at(conflict.later, conflict.earlier);
}

std::pair<Access, Access> Diagnosis::blamed_first(const Race& race) const {
  const auto guilt = [&](const Access& access) {
    const Line& line = *habits_.origin(access).line;
    const bool is_right_side =
        (access.kind == AccessKind::load) == wording_of(race.mistake).blames_load;
    return std::tuple(line.is_students, is_right_side, access.time != in_flight,
                      access.strength != Strength::atomic, line.where.line);
  };
  const Conflict& conflict = race.conflict;
  if (guilt(conflict.earlier) > guilt(conflict.later)) return {conflict.earlier, conflict.later};
  return {conflict.later, conflict.earlier};
}

// The best explanation comes first. The order does not depend on which thread ran first.
std::vector<Diagnosis::Race> Diagnosis::ranked_races() const {
  const auto is_unused = [&](const Access& access, std::uint32_t offset) {
    const AccessOrigin& origin = habits_.origin(access);
    return is_optimised_ && access.kind == AccessKind::load &&
           is_unused_part(*origin.function, *origin.instruction, offset % origin.size, origin.size);
  };
  std::multimap<std::tuple<Mistake, int, int>, Race> ranked;
  bool has_lost_updates = false;
  // If a pair of instructions races in both orders, no flag can have been between them.
  const auto with_both_orders = [&](Mistake mistake, const Conflict& conflict) {
    const auto is_reverse = [&](const auto& example) {
      return std::get<Mistake>(example.first) == Mistake::overwrite_after_flag &&
             example.second.earlier.origin == conflict.later.origin;
    };
    const bool has_both =
        mistake == Mistake::missing_fence && std::ranges::any_of(examples_, is_reverse);
    return has_both ? Mistake::between_blocks : mistake;
  };
  std::map<std::pair<const Instruction*, const Instruction*>, bool> feeds;
  // A store that does not depend on the load updates nothing: it brings the next values too soon.
  const auto with_data_flow = [&](Mistake mistake, const Conflict& conflict) {
    if (mistake != Mistake::in_place) return mistake;
    const bool is_load_first = conflict.earlier.kind == AccessKind::load;
    const AccessOrigin& load = habits_.origin(is_load_first ? conflict.earlier : conflict.later);
    const AccessOrigin& store = habits_.origin(is_load_first ? conflict.later : conflict.earlier);
    const auto [known, is_new] = feeds.try_emplace({load.instruction, store.instruction});
    if (is_new) known->second = may_feed(*store.function, *load.instruction, *store.instruction);
    return known->second ? mistake : Mistake::overwrite_before_barrier;
  };
  for (const auto& [key, conflict] : examples_) {
    // A load may have turned out to be a peek after the race was seen.
    if (is_excused(conflict) || is_unused(conflict.earlier, conflict.offset) ||
        is_unused(conflict.later, conflict.offset)) {
      continue;
    }
    const Mistake mistake = with_both_orders(std::get<Mistake>(key), conflict);
    const Race race{with_data_flow(mistake, conflict), conflict};
    const auto [blamed, other] = blamed_first(race);
    ranked.emplace(std::tuple(race.mistake, habits_.origin(blamed).line->where.line,
                              habits_.origin(other).line->where.line),
                   race);
    has_lost_updates |= loses_updates(race.mistake);
  }

  // Threads that get the same number from a racy counter go on to collide where it points.
  std::vector<Race> races;
  for (const auto& [rank, race] : ranked) {
    if (!has_lost_updates || !is_between_stores(race.mistake)) races.push_back(race);
  }
  return races;
}

// Races that share a line, an object or a cause are taken to come from one bug.
std::vector<Finding> Diagnosis::conclude(const Launch& launch, Names& names) {
  std::vector<Finding> findings;
  std::set<const Object*> objects;
  std::set<std::string_view> causes;
  for (const Race& race : ranked_races()) {
    std::set<const Line*>& lines = is_note(race.mistake) ? lines_with_notes_ : lines_with_errors_;
    const Line* first = habits_.origin(race.conflict.earlier).line;
    const Line* second = habits_.origin(race.conflict.later).line;
    bool is_new = !lines.contains(first) && !lines.contains(second);
    lines.insert({first, second});
    is_new &= objects.insert(race.conflict.object).second;
    is_new &= causes.insert(wording_of(race.mistake).cause).second;
    if (is_note(race.mistake) && !lines_with_errors_.empty()) continue;
    if (is_new) findings.push_back(explain(race, launch, names));
  }
  return findings;
}

Finding Diagnosis::explain(const Race& race, const Launch& launch, Names& names) const {
  const auto [blamed, other] = blamed_first(race);
  const Object& object = *race.conflict.object;
  const std::uint32_t size = std::min(habits_.origin(blamed).size, habits_.origin(other).size);
  const std::uint32_t offset = race.conflict.offset / size * size;
  const ObjectView view = names.view(object, offset, launch.kernel);
  const Wording wording = wording_of(race.mistake);
  const auto who = [&](const Access& access) {
    return describe_thread(launch, thread_index(launch.grid, access.thread.block()),
                           thread_index(launch.block, access.thread.in_block()));
  };

  Finding finding;
  finding.kind = "race";
  finding.cause = wording.cause;
  finding.severity = is_note(race.mistake) ? Severity::note : Severity::error;
  finding.where = habits_.origin(blamed).line->where;
  finding.kernel = launch.kernel->name;
  finding.block = thread_index(launch.grid, blamed.thread.block());
  finding.thread = thread_index(launch.block, blamed.thread.in_block());
  finding.variable = view.element(offset, size);
  finding.advice = wording.advice;

  const SourceLine& there = habits_.origin(other).line->where;
  const std::string element = describe_element(finding.variable, offset);
  const bool is_same_line = habits_.origin(other).line == habits_.origin(blamed).line;
  finding.message =
      fmt::format("{} Here {} {} {}, and {} {} it {}.",
                  capitalised(replace_all(wording.summary, "{}", subject(view, object))),
                  who(blamed), verb_of(blamed), element, who(other), verb_of(other),
                  is_same_line ? "on the same line" : fmt::format("on line {}", there.line));
  finding.related.push_back({there, fmt::format("{} {} {}", who(other), verb_of(other), element)});
  return finding;
}

}  // namespace pmpp::simulator::races
