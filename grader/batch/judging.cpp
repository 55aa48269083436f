#include "grader/batch/judging.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <atomic>
#include <future>

#include "grader/course/shared_cases.hpp"
#include "grader/support/host.hpp"
#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

/// What all checks of one exercise share. It goes when the last of them is done.
class Group {
 public:
  Group(const Plan& plan, const Part& part)
      : plan_(plan), part_(part), cases_(plan.course, part.exercise(), plan.seed_of(part)) {}

  CaseStore& cases() { return cases_.get(); }

  void note_pass() { has_passed_ = true; }

  /// Nobody is failed until right code is known to pass here, in the same sandbox.
  std::optional<Error> find_fault(Bench& bench, std::size_t station) {
    const std::lock_guard lock(vouching_);
    if (has_passed_) return std::nullopt;
    if (fault_) return fault_;
    const fs::path solution = plan_.course.solution_file(part_.exercise());
    const bool has_solution = fs::exists(solution);
    const fs::path file = has_solution ? solution : plan_.course.stub_file(part_.exercise());
    Bench::Seat seat{file.parent_path(), station};
    const Result known = bench.check(part_, file, seat, cases(), false);
    if (known.verdict == (has_solution ? Verdict::pass : Verdict::fail)) note_pass();
    if (has_passed_) return std::nullopt;
    const std::string why = known.obstacle           ? known.obstacle->what()
                            : known.findings.empty() ? ""
                                                     : known.findings.front().message;
    return fault_ =
               Error(fmt::format("The course's own {} gets the verdict {} here. {}",
                                 has_solution ? "solution" : "stub", name_of(known.verdict), why),
                     known.obstacle ? known.obstacle->remedy() : "Run `pmpp doctor`.");
  }

 private:
  const Plan& plan_;
  const Part& part_;
  SharedCases cases_;
  std::mutex vouching_;
  std::atomic<bool> has_passed_ = false;
  std::optional<Error> fault_;
};

struct Stage {
  const char* name;
  std::size_t threads;
  bool timed = false;
  bool is_last_try = false;
  bool shares_workers = false;
};

// Others' workers may have held the memory that a large case needed.
bool was_crowded(const Result& result) {
  return result.verdict == Verdict::pass &&
         std::ranges::any_of(result.cases, [](const CaseOutcome& outcome) {
           return contains(outcome.reason, "too little free");
         });
}

// Stores nothing if it is worth trying again.
void judge_item(const Plan& plan, Bench& bench, Item& item, Group& group, const Stage& stage,
                Bench::Seat& seat) {
  Result result;
  bool is_hopeless = false;
  try {
    result = bench.check(*item.part, plan.file_of(item), seat, group.cases(), stage.timed);
    if (result.verdict == Verdict::pass) group.note_pass();
    if (const std::optional<Error> fault = group.find_fault(bench, seat.station);
        fault && result.verdict != Verdict::pass) {
      result = {.obstacle = fault};
      is_hopeless = plan.assignment.device != DeviceKind::gpu;  // a GPU may only have been crowded
    }
  } catch (const std::exception& error) {
    result = {.obstacle = Error(error.what())};
  }
  Record record = record_of(result, seat.own_files);
  if (stage.timed && result.verdict == Verdict::pass && !record.speed_ratio) {
    record.verdict = Verdict::ungraded;
    record.obstacle =
        "It is right, but was not timed beside the course's solution. " + result.not_timed;
  }
  const bool is_doubtful = record.verdict == Verdict::ungraded || was_crowded(result);
  if (is_doubtful && !stage.is_last_try && !is_hopeless) return;
  record.seed = plan.seed_of(*item.part);
  record.waivers = plan.overrides.waivers(item.part->exercise());
  record.origin = bench.origin(item, seat.station);
  plan.store_record(item, std::move(record));
}

struct Job {
  Item* item;
  std::shared_ptr<Group> group;
};

/// Files of one student that are checked in turn.
using Visit = std::vector<Job>;

double bytes_of_cases(const Plan& plan, const Part& part) {
  double bytes = 0;
  for (const Case& planned : plan_cases(with_problem(plan.course, part.exercise()).task))
    bytes += planned.work.bytes;
  return bytes;
}

// The items come by exercise. The whole class goes through as many exercises at a time as there is
// memory for the cases of.
std::vector<Visit> plan_visits(const Plan& plan, const std::vector<Item*>& items, bool by_student) {
  const double most_bytes = std::min(8e9, available_memory_bytes() / 4.0);
  std::vector<Visit> visits;
  std::map<const Student*, std::size_t> open_visits;
  std::shared_ptr<Group> group;
  double bytes = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i == 0 || items[i - 1]->part != items[i]->part) {
      group = std::make_shared<Group>(plan, *items[i]->part);
      const double own = by_student ? bytes_of_cases(plan, *items[i]->part) : 0;
      bytes += own;
      if (!by_student || bytes > most_bytes) {
        open_visits.clear();
        bytes = own;
      }
    }
    const auto [visit, is_new] = open_visits.try_emplace(items[i]->student, visits.size());
    if (is_new) visits.emplace_back();
    visits[visit->second].push_back({items[i], group});
  }
  return visits;
}

void run_stage(const Plan& plan, Bench& bench, std::vector<Item*> items, const Stage& stage,
               const OnProgress& on_progress) {
  std::erase_if(items, [&](const Item* item) {
    return !(stage.timed ? item->awaits_timing() : item->awaits_verdict());
  });
  if (items.empty()) return;
  std::vector<Visit> visits = plan_visits(plan, items, stage.shares_workers);

  std::atomic<std::size_t> next = 0;
  std::size_t done = 0;
  std::mutex reporting;
  on_progress(stage.name, 0, items.size());
  const auto work = [&](std::size_t station) {
    for (std::size_t mine = next++; mine < visits.size(); mine = next++) {
      const Visit visit = std::move(visits[mine]);
      Bench::Seat seat{plan.folder.files_of(*visit.front().item->student), station};
      for (const auto& [item, group] : visit) {
        judge_item(plan, bench, *item, *group, stage, seat);
        const std::lock_guard lock(reporting);
        on_progress(stage.name, ++done, items.size());
      }
    }
  };
  std::vector<std::future<void>> threads;
  threads.reserve(stage.threads);
  for (std::size_t i = 0; i < stage.threads; ++i)
    threads.push_back(std::async(std::launch::async, work, i % bench.stations()));
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace

void judge_items(Plan& plan, std::vector<Item*> items, const JudgingOptions& options) {
  if (items.empty()) return;
  // Else each of the many short-lived threads may get a heap of its own, and keep what it frees.
  mallopt(M_ARENA_MAX, 4);
  Bench bench(plan, options.confinement, options.jobs);
  std::ranges::stable_sort(items, {}, &Item::part);
  const Stage stages[] = {{.name = "Checking",
                           .threads = bench.seats(),
                           .shares_workers = plan.assignment.device == DeviceKind::gpu},
                          {"Trying again", 1, false, true},
                          {"Timing", bench.stations(), true},
                          {"Timing again", 1, true, true}};
  for (const Stage& stage : stages) run_stage(plan, bench, items, stage, options.on_progress);
}

void replay(const Plan& plan, const Student& student, const JudgingOptions& options,
            const std::function<void(const Item&, const Result&)>& on_result) {
  Bench bench(plan, options.confinement);
  for (const Item& item : plan.items_of(student)) {
    if (item.match.status != Match::Status::found) continue;
    Group group(plan, *item.part);
    Bench::Seat seat{plan.folder.files_of(student)};
    on_result(item, bench.check(*item.part, plan.file_of(item), seat, group.cases(),
                                item.part->is_timed()));
  }
}

}  // namespace pmpp::batch
