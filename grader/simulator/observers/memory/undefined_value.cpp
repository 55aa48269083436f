#include "grader/simulator/observers/memory/undefined_value.hpp"

#include <algorithm>

#include "grader/simulator/observers/memory/checks.hpp"
#include "grader/support/text.hpp"

namespace pmpp::simulator {
namespace {

const char* starting_contents(const Object& object) {
  if (object.space == Space::shared) return "Shared memory starts with whatever was there before.";
  if (object.space == Space::local) return "A local variable starts with no value.";
  if (object.kind == ObjectKind::argument) return "An output arrives holding garbage.";
  return "Newly allocated memory is not cleared.";
}

/// Whether the host filled just the quarter or eighth that a count of elements would.
bool is_count_as_size(const Object& object, const ObjectView& view, const Writes& writes) {
  return view.element_bytes > 1 && writes.host_end * view.element_bytes == object.size;
}

void diagnose(const Origin& origin, const ObjectView& view, const Writes& writes,
              Finding& finding) {
  const Object& object = *origin.object;
  const auto own = std::ranges::find(writes.writers, origin.line, &Writes::Writer::line);
  const bool is_updated = own != writes.writers.end();
  const bool was_partly_filled = writes.host_end != 0 || own != writes.writers.begin();
  const bool is_only_counted_in = writes.host_end == 0 && !writes.writers.empty() &&
                                  std::ranges::all_of(writes.writers, &Writes::Writer::is_atomic);
  if (writes.host_end != 0 && writes.host_line.line != 0) {
    finding.related.push_back({writes.host_line, "this fills only " +
                                                     format_count(writes.host_end) + " of its " +
                                                     counted(object.size, "byte")});
  } else if (own != writes.writers.begin()) {
    finding.related.push_back({writes.writers.front().line->where, "this writes other elements"});
  }

  std::string question;
  if (is_count_as_size(object, view, writes)) {
    finding.cause = "count-as-size";
    question = "Sizes of copies and fills are in bytes. Did you give a number of elements?";
  } else if (is_updated && (own->is_atomic || !was_partly_filled)) {
    finding.cause = "accumulator-not-cleared";
    question = was_partly_filled
                   ? "Some elements were cleared, but not this one. Are there more of them than "
                     "threads that clear them?"
                   : "This line builds on what is already there. Who sets the starting value?";
  } else if (is_only_counted_in) {
    finding.cause = "accumulator-not-cleared";
    question =
        "Only atomics change it, and they build on what is there. Who sets the starting values?";
  } else if (was_partly_filled && writes.had_early_exits) {
    finding.cause = "tile-load-skipped";
    question =
        "Some threads of this block left before the barrier, and their part of the tile stayed "
        "empty. "
        "Does a thread with no output of its own still have something to load?";
  } else if (was_partly_filled) {
    finding.cause = "partly-filled";
    question = object.space == Space::shared
                   ? "Threads with no element to load leave gaps, and a halo needs loading too. "
                     "What belongs in a gap, so that it cannot change the result?"
                   : "Other elements were written, but not this one. Which should have written it, "
                     "or should it not be read?";
  } else {
    finding.cause = "never-filled";
    question = object.space == Space::global
                   ? "Is a copy to the device missing, or does this read the wrong array?"
                   : "What was meant to fill it before this line?";
  }
  finding.advice = starting_contents(object) + (' ' + question);
}

}  // namespace

Finding explain(const Origin& origin, const Writes& writes, const SourceLine& used_at,
                const std::string& fate, Names& names) {
  Finding finding{.kind = "uninitialized",
                  .where = origin.line->where,
                  .kernel = origin.kernel->name,
                  .block = origin.block,
                  .thread = origin.thread};
  std::string target;
  if (origin.object != nullptr) {
    const auto offset = static_cast<std::int64_t>(origin.offset);
    const ObjectView view = names.view(*origin.object, offset, origin.kernel);
    finding.variable = view.element(offset, origin.size);
    target = element_subject(view, *origin.object, offset, origin.size);
    diagnose(origin, view, writes, finding);
  } else {
    if (origin.function != nullptr) {
      finding.variable =
          names.register_variable(*origin.kernel, *origin.function, origin.register_name);
    }
    target = finding.variable.empty() ? "a local variable" : '`' + finding.variable + '`';
    finding.cause = "variable-not-set";
    finding.advice =
        "A local variable starts with no value, not with zero. Is it set on every path that leads "
        "here?";
  }
  finding.message = thread_name(origin.block, origin.thread) + " read " + target +
                    " before anything was written there. Garbage from this line " + fate + '.';
  if (used_at.line != 0 && !same_line(used_at, finding.where)) {
    finding.related.insert(finding.related.begin(), {used_at, "it matters here"});
  }
  return finding;
}

}  // namespace pmpp::simulator
