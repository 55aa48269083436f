#include "grader/judge/lesson.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "grader/findings/counters.hpp"
#include "grader/judge/library_work.hpp"
#include "grader/profile/access_picture.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Launches = std::vector<const LaunchRecord*>;

struct Ratio {
  double count = 0;
  double per_count = 0;

  void add(const LessonBound& bound, const Counts& counts) {
    for (const std::string& name : bound.count) count += count_of(counts, name);
    for (const std::string& name : bound.per_count) per_count += count_of(counts, name);
  }
};

/// One bound, measured on one case.
class Measurement {
 public:
  Measurement(const LessonBound& bound, const Task& task, const Instance& instance,
              const Launches& launches)
      : bound_(bound), launches_(launches) {
    for (const std::string& name : bound.per) {
      const std::vector<SizeRange>& sizes = task.description.sizes;
      const auto size = std::ranges::find(sizes, name, &SizeRange::name);
      per_ *= size != sizes.end() ? instance.planned().shape.sizes[size - sizes.begin()]
                                  : instance.arguments()[instance.index_of(name)].count;
    }
    if (bound.over != LessonBound::Over::call) keep_one_launch();
  }

  LessonMeasure measure() const {
    return {bound_.what, value_of(ratio_of(launches_)), bound_.at_least, bound_.at_most};
  }

  /// Points at the line that does most to break the bound, if lines can tell.
  void blame(Finding& finding) const {
    if (launches_.size() == 1) finding.kernel = launches_[0]->name;
    const bool too_high = measure().value > bound_.at_most.value_or(INFINITY);
    if (!bound_.of.empty() || (!too_high && bound_.per_count.empty())) return;
    std::map<std::pair<std::string, int>, Ratio> lines;
    for (const LaunchRecord* launch : launches_) {
      for (const LineCounts& line : launch->lines) {
        lines[{line.where.file, line.where.line}].add(bound_, line.counts);
      }
    }
    double most = 0;
    for (const auto& [place, ratio] : lines) {
      const double harm = too_high ? ratio.count - *bound_.at_most * per_ * ratio.per_count
                                   : *bound_.at_least * per_ * ratio.per_count - ratio.count;
      if (harm <= most) continue;
      most = harm;
      finding.where = {place.first, place.second};
    }
    describe_line(finding);
  }

 private:
  Ratio ratio_of(const Launches& launches) const {
    Ratio ratio;
    for (const LaunchRecord* launch : launches) {
      if (bound_.of.empty()) {
        ratio.add(bound_, launch->counts);
      } else if (launch->arguments.contains(bound_.of)) {
        ratio.add(bound_, launch->arguments.at(bound_.of));
      }
    }
    return ratio;
  }

  double value_of(const Ratio& ratio) const {
    if (ratio.count == 0) return 0;
    return ratio.count / (per_ * (bound_.per_count.empty() ? 1 : ratio.per_count));
  }

  // Of launches within the bounds, the worst is the one that is nearest to leaving them.
  double rank(const LaunchRecord* launch) const {
    if (bound_.over == LessonBound::Over::busiest_launch) {
      return count_of(launch->counts, "thread_instructions");
    }
    const Ratio ratio = ratio_of({launch});
    if (!bound_.per_count.empty() && ratio.per_count == 0 && ratio.count == 0) return -INFINITY;
    const double value = value_of(ratio);
    return std::max(bound_.at_most ? value - *bound_.at_most : -INFINITY,
                    bound_.at_least ? *bound_.at_least - value : -INFINITY);
  }

  void keep_one_launch() {
    if (launches_.empty()) return;
    launches_ = {std::ranges::max(launches_, {}, [&](auto* launch) { return rank(launch); })};
  }

  void describe_line(Finding& finding) const {
    const auto is_blamed = [&](const SourceLine& where) {
      return where.line == finding.where.line && where.file == finding.where.file;
    };
    const std::string& counter = bound_.count[0];
    const bool is_about_layout = counter.ends_with("sectors") || counter.ends_with("wavefronts") ||
                                 counter.ends_with("conflicts");
    for (const LaunchRecord* launch : launches_) {
      const auto line = std::ranges::find_if(launch->lines, is_blamed, &LineCounts::where);
      if (line == launch->lines.end()) continue;
      finding.where = line->where;
      finding.kernel = launch->name;
      for (const AccessSample& sample : launch->samples) {
        if (is_about_layout && is_blamed(sample.where) && counter.starts_with(sample.space) &&
            sample.cost > sample.ideal) {
          finding.picture = draw_access(sample);
        }
      }
      return;
    }
  }

  const LessonBound& bound_;
  Launches launches_;
  double per_ = 1;
};

std::string figure(double value) {
  if (std::isinf(value)) return "infinitely many";
  if (value == std::floor(value)) return format_count(static_cast<std::uint64_t>(value));
  std::string text = format_figure(value);
  if (contains(text, ".")) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

Finding describe_miss(const LessonCheck& check, const std::vector<LessonMeasure>& measures) {
  std::string message =
      fmt::format("{}{}{}. The lesson asks for {}", measures[0].value_text(),
                  check.expected.empty() ? "" : "; ", check.expected, measures[0].bound_text());
  for (std::size_t i = 1; i < measures.size(); ++i) {
    message += fmt::format(", or for {} {} (you have {})", measures[i].bound_text(),
                           measures[i].what, figure(measures[i].value));
  }
  return {.kind = "lesson", .cause = "technique", .message = message + '.', .advice = check.advice};
}

// "barriers per block" becomes "barrier per block". What is counted comes before any preposition.
std::string singular(std::string_view what) {
  std::vector<std::string> words;
  bool is_counted = true;
  for (std::string_view word : split(what, ' ')) {
    is_counted &= !contains(" between for in of on per to ", fmt::format(" {} ", word));
    if (is_counted && word.ends_with('s') && !word.ends_with("ss"))
      word.remove_suffix(word.ends_with("ches") || word.ends_with("sses") ? 2 : 1);
    words.emplace_back(word);
  }
  return join(words, " ");
}

}  // namespace

std::string LessonMeasure::value_text() const {
  const std::string number = figure(value);
  if (what.starts_with('%')) return number + what;
  return number + ' ' + (number == "1" ? singular(what) : what);
}

std::string LessonMeasure::bound_text() const {
  if (!at_least) return "at most " + figure(at_most.value_or(INFINITY));
  if (!at_most) return "at least " + figure(*at_least);
  if (at_least == at_most) return "exactly " + figure(*at_most);
  return figure(*at_least) + " to " + figure(*at_most);
}

LessonOutcome judge_lesson(const Exercise& exercise, const Instance& instance,
                           const std::vector<LaunchRecord>& launches) {
  Launches counted;
  for (const LaunchRecord& launch : launches) {
    if (exercise.allow_cub || !is_library_kernel(launch)) counted.push_back(&launch);
  }
  LessonOutcome outcome;
  for (const LessonCheck& check : exercise.lesson_checks) {
    std::vector<LessonMeasure> measures;
    measures.reserve(check.ways.size());
    for (const LessonBound& way : check.ways) {
      measures.push_back(Measurement(way, exercise.task, instance, counted).measure());
    }
    const auto met = std::ranges::find_if(measures, &LessonMeasure::is_met);
    outcome.measures.push_back(met != measures.end() ? *met : measures[0]);
    if (met != measures.end()) continue;
    outcome.findings.push_back(describe_miss(check, measures));
    Measurement(check.ways[0], exercise.task, instance, counted).blame(outcome.findings.back());
  }
  return outcome;
}

}  // namespace pmpp
