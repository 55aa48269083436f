#include "grader/worker/together.hpp"

#include <poll.h>

#include <algorithm>
#include <ctime>

#include "grader/worker/worker_process.hpp"

namespace pmpp::worker {
namespace {

constexpr double round_seconds = 0.01;

std::optional<double> processor_seconds(const Client& client) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(client.process().id(), &clock) != 0 || clock_gettime(clock, &used) != 0)
    return std::nullopt;
  return used.tv_sec + 1e-9 * used.tv_nsec;
}

/// Ranks are deadlocked when all that still work stay inside one MPI call each. They poll while
/// they wait, so only rounds in which every one of them has run count: a busy machine only delays
/// the verdict.
class DeadlockWatch {
 public:
  bool sees_deadlock(const std::vector<Client*>& working, const Limits& limits) {
    if (round_.seconds() < round_seconds) return false;
    std::vector<std::uint64_t> changes;
    std::vector<std::optional<double>> used;
    for (const Client* rank : working) {
      changes.push_back(rank->activity().communication.changes);
      used.push_back(processor_seconds(*rank));
    }
    const auto is_waiting = [](std::uint64_t count) { return count % 2 == 1; };
    const auto has_run = [](auto now, auto before) { return !now || now > before; };
    if (changes != changes_ || !std::ranges::all_of(changes, is_waiting)) {
      changes_ = changes;
      rounds_ = looks_ = 0;
    } else if (std::ranges::equal(used, used_, has_run)) {
      ++rounds_;
    } else {
      round_ = {};
      return ++looks_ * round_seconds > limits.deadlock_seconds + limits.runtime_seconds;
    }
    used_ = used;
    round_ = {};
    return rounds_ * round_seconds > limits.deadlock_seconds;
  }

 private:
  Stopwatch round_;
  std::vector<std::uint64_t> changes_;
  std::vector<std::optional<double>> used_;
  int rounds_ = 0;
  int looks_ = 0;  // at which some rank had not run
};

void wait_for_news(const std::vector<Client*>& working) {
  std::vector<pollfd> sources;
  for (const Client* rank : working) {
    sources.push_back({rank->descriptor(), POLLIN, 0});
    sources.push_back({rank->process().output_descriptor(), POLLIN, 0});
  }
  poll(sources.data(), sources.size(), static_cast<int>(1000 * round_seconds));
}

bool reports_fault(const std::optional<Reply>& reply) {
  const auto* report = reply ? std::get_if<CallReport>(&*reply) : nullptr;
  return report != nullptr && report->fault != 0;
}

}  // namespace

std::vector<std::optional<Reply>> ask_together(const std::vector<Client*>& ranks,
                                               const std::vector<Request>& requests,
                                               const Limits& limits) {
  std::vector<std::optional<Reply>> replies(ranks.size());
  std::size_t rank = 0;
  try {
    for (; rank < ranks.size(); ++rank) ranks[rank]->send(requests[rank], limits);
    for (DeadlockWatch watch;;) {
      std::vector<Client*> working;
      for (rank = 0; rank < ranks.size(); ++rank) {
        if (!replies[rank]) replies[rank] = ranks[rank]->look(limits, 0);
        if (!replies[rank]) working.push_back(ranks[rank]);
      }
      if (working.empty() || std::ranges::any_of(replies, reports_fault)) return replies;
      rank = std::ranges::find(ranks, working.front()) - ranks.begin();
      if (watch.sees_deadlock(working, limits))
        ranks[rank]->stop(Stopped::Reason::deadlock, limits);
      wait_for_news(working);
    }
  } catch (Stopped& stopped) {
    if (ranks.size() > 1) stopped.rank = static_cast<int>(rank);
    throw;
  }
}

}  // namespace pmpp::worker
