#include "grader/reading/reading.hpp"

#include <fmt/core.h>

#include "grader/reading/readers.hpp"

namespace pmpp::reading {
namespace {

using Reader = Guess (*)(const Output&);

// A case with fewer input elements fits too many formulas.
constexpr std::size_t telling_input = 16;

Guess read_unchanged(const Output& output) {
  if (!output.unchanged) return {};
  return Mistake{"nothing-written",
                 fmt::format("{} came back exactly as it went in. Does the result end up there, "
                             "or in another buffer?",
                             output.name)};
}

Guess read_nothing_written(const Output& output, bool host_pointers) {
  const auto is_written = [](State state) { return state != State::unwritten; };
  if (output.states.empty() || std::ranges::any_of(output.states, is_written))
    return read_unchanged(output);
  const std::string fact = output.name + " still holds the garbage that it arrived with";
  if (!output.launched) return Mistake{"nothing-written", fact + ", and no kernel was launched."};
  if (host_pointers) {
    return Mistake{"never-copied-back",
                   fact +
                       ". A kernel writes to the GPU's memory, and this array is in the CPU's. "
                       "Does your result ever leave the GPU?"};
  }
  return Mistake{"nothing-written",
                 fact +
                     ". Does any thread get past your conditions to a store, and does it store "
                     "to this array?"};
}

Guess read_garbage(const Output& output) {
  if (!output.follows_garbage) return {};
  return Mistake{"not-cleared",
                 fmt::format("The result changed when memory arrived holding other garbage. If "
                             "you add to {} or to memory of your own, who clears it first?",
                             output.name)};
}

Guess read_gaps(const Output& output) {
  if (!output.is_only_unwritten()) return {};
  return Mistake{"never-written",
                 "The wrong elements still hold the garbage that they arrived with. Which thread "
                 "is meant to write the first of them?"};
}

Guess read_problem(const Output& output) {
  return output.mistake;
}

// With no pattern to name, say how to look for the mistake.
std::string suggest_method(const Output& largest) {
  if (largest.is_exact && 4 * largest.wrong_count() <= largest.actual.size()) {
    return fmt::format(
        "Most of {} is right. What sets the wrong elements apart? Check the first and the "
        "last round of each loop, and every condition that leaves something out.",
        largest.name);
  }
  return "Work out one wrong element of this case by hand. Then have the thread that owns it "
         "printf "
         "each index and value that it uses, and find the first that differs from yours.";
}

// Single values say little alone, so those of all cases are read as one array.
Output pool(const Evidence& evidence) {
  Output pooled{.name = evidence.failures[0].name, .type = evidence.failures[0].type};
  for (const Output& failure : evidence.failures) {
    pooled.actual.push_back(failure.actual[0]);
    pooled.expected.push_back(failure.expected[0]);
  }
  return pooled;
}

class Search {
 public:
  explicit Search(const Evidence& evidence) : evidence_(evidence) {
    for (const Output& failure : evidence.failures) largest_first_.push_back(&failure);
    std::ranges::stable_sort(largest_first_, std::greater(), [](const Output* output) {
      return std::pair(output->actual.size(), output->input_count);
    });
  }

  const Output& largest() const { return *largest_first_.front(); }
  Reading result() const {
    return found_.value_or(Reading{"wrong-values", suggest_method(largest()), &largest()});
  }

  // Each of these does nothing once a reading has been found.
  void accept(const Guess& guess) {
    if (guess && !found_) found_ = {guess->cause, guess->advice, &largest()};
  }

  void try_on(const Output& output, const std::function<Guess(const Output&)>& reader) {
    const Guess guess = found_ ? std::nullopt : reader(output);
    if (!guess) return;
    // Keep to the case whose values are shown, if that tells the same story and needs no map.
    const Output& shown = evidence_.failures.front();
    const Guess simpler = reader(shown);
    if (simpler && simpler->cause == guess->cause &&
        (&shown == &output || output.extents.size() < 2 || draw_map(output).empty())) {
      found_ = {simpler->cause, simpler->advice, &shown};
    } else {
      found_ = {guess->cause, fmt::format("With {}: {}", output.case_name, guess->advice), &output};
    }
  }

  void try_on_each(std::initializer_list<Reader> readers) {
    for (const Output* output : largest_first_) {
      if (output->input_count < telling_input && output != &largest()) continue;
      // Where each case has one wrong element, it lies at the edge of a small one by chance.
      const bool is_stray =
          output != &largest() && output->wrong_count() == 1 && largest().wrong_count() == 1;
      for (const Reader reader : readers) {
        if (is_stray && reader == read_edges) continue;
        if (output->is_exact || reader == read_problem) try_on(*output, reader);
      }
    }
  }

 private:
  const Evidence& evidence_;
  std::vector<const Output*> largest_first_;
  std::optional<Reading> found_;
};

void read_values(const Evidence& evidence, Search& search) {
  const Output& largest = search.largest();
  if (!largest.is_exact || largest.is_only_unwritten()) return;
  search.try_on_each({read_transposed});
  for (const Reader reader : {read_zeros, read_reversed, read_shifted, read_factor, read_offset})
    search.try_on(largest, reader);
  if (largest.actual.size() > 1) return search.try_on(largest, read_low_precision);
  const Output pooled = pool(evidence);
  search.accept(read_factor(pooled));
  search.accept(read_offset(pooled));
  // A long sum that lacks a term is close too, so a short one must be among them.
  if (evidence.failures[0].input_count < telling_input) search.accept(read_low_precision(pooled));
}

}  // namespace

Reading read(const Evidence& evidence) {
  if (evidence.right_when_fresh) {
    return {"leftover-state",
            "The same case passes in a new process, so something is left over from an earlier "
            "call of solve. Look for a static or __device__ variable that is not reset.",
            &evidence.failures.front()};
  }
  Search search(evidence);
  if (evidence.varies) {
    const Guess known = read_problem(search.largest());
    return {"varies",
            "The same input gives different results from run to run. Do two threads use one "
            "element with no barrier or atomic between them, or does the order of atomics matter?" +
                (known ? ' ' + known->advice : ""),
            &evidence.failures.front()};
  }
  search.try_on(search.largest(), [&](const Output& output) {
    return read_nothing_written(output, evidence.host_pointers);
  });
  // Before garbage: a copy that stops inside an element leaves that one half garbage.
  if (!search.largest().mistake) search.try_on_each({read_first_quarter});
  search.try_on(evidence.failures.front(), read_garbage);
  // In a small case, a problem's formula may give nothing but zeros by chance.
  if (const Output& largest = search.largest();
      largest.is_exact && largest.actual.size() > 1 && !largest.mistake)
    search.try_on(largest, read_zeros);
  search.try_on_each({read_problem});
  read_values(evidence, search);
  search.accept(read_squares(evidence));
  search.try_on_each({read_unwritten_end, read_first_block, read_seams, read_edges});
  search.try_on(evidence.failures.front(), read_not_a_number);
  if (evidence.failures.front().is_exact) search.try_on(evidence.failures.front(), read_gaps);
  search.accept(read_multiples(evidence));
  search.accept(read_size_limit(evidence));
  if (search.largest().is_exact) search.try_on(search.largest(), read_misplaced);
  if (evidence.failures.front().input_count < telling_input)
    search.accept(read_always_close(evidence));
  return search.result();
}

}  // namespace pmpp::reading
