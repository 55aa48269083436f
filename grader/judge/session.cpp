#include "grader/judge/session.hpp"

#include <numeric>

#include "grader/cases/element.hpp"
#include "grader/cases/huge_pages.hpp"
#include "grader/findings/json.hpp"
#include "grader/findings/report_file.hpp"
#include "grader/judge/ranks.hpp"
#include "grader/worker/together.hpp"

namespace pmpp {
namespace {

constexpr std::uint64_t gigabyte = std::uint64_t{1} << 30;
constexpr std::uint64_t large_upload_bytes = 8 << 20;
// The simulator's own limit counts instructions. This one only stops a simulator that is stuck.
constexpr double simulator_seconds = 600;
constexpr double slowest_message_bytes_per_second = 50e6;

// Both ends, some places at random, and wherever the worker still saw poison. In ascending order,
// without overlaps.
std::vector<worker::Span> choose_sample(std::size_t count, std::vector<std::size_t> starts,
                                        Random& random) {
  constexpr std::size_t length = 32;
  constexpr std::size_t places = 30;
  if (count <= 4 * length * places) return {{0, count}};
  starts.insert(starts.end(), {0, count - length});
  for (std::size_t i = 0; i < places; ++i) starts.push_back(random.bits() % count);
  std::ranges::sort(starts);
  std::vector<worker::Span> spans;
  std::size_t end = 0;
  for (const std::size_t start : starts) {
    const std::size_t first = std::max(std::min(start, count), end);
    end = std::max(first, std::min(std::min(start, count) + length, count));
    if (end > first) spans.push_back({first, end - first});
  }
  return spans;
}

std::vector<std::size_t> indices_in(const std::vector<worker::Span>& spans) {
  std::vector<std::size_t> indices;
  for (const worker::Span span : spans) {
    indices.resize(indices.size() + span.count);
    std::iota(indices.end() - span.count, indices.end(), span.first);
  }
  return indices;
}

std::string report_file_of(const SimulationSettings& simulation, std::size_t rank) {
  return simulation.report_file + std::to_string(rank);
}

std::string text_of(std::optional<SimulationSettings> simulation, int rank) {
  if (!simulation) return "";
  simulation->report_file = report_file_of(*simulation, rank);
  return to_text(*simulation);
}

std::vector<worker::Client*> clients_of(const StartedWorker& started) {
  std::vector<worker::Client*> clients{started.client.get()};
  for (const auto& other : started.other_ranks) clients.push_back(other.get());
  return clients;
}

// A rank that was not waited for has an empty answer.
template <class Answer, class RequestFor>
std::vector<Answer> ask_each(const std::vector<worker::Client*>& clients,
                             const worker::Limits& limits, RequestFor request_for) {
  std::vector<worker::Request> requests;
  while (requests.size() < clients.size()) requests.emplace_back(request_for(requests.size()));
  std::vector<Answer> answers;
  for (std::optional<worker::Reply>& reply : worker::ask_together(clients, requests, limits)) {
    if (reply && !std::holds_alternative<Answer>(*reply))
      clients[answers.size()]->stop(worker::Stopped::Reason::garbled, limits);
    answers.push_back(reply ? std::get<Answer>(std::move(*reply)) : Answer{});
  }
  return answers;
}

// False if the worker's account is garbled.
bool read_part(worker::Client& client, const CallPlan& plan, std::size_t rank, bool has_replied,
               Attempt& part) {
  part.activity = client.activity();
  part.output = client.take_output();
  try {
    if (!part.report.operations.empty()) part.operations = parse_operations(part.report.operations);
    if (!plan.simulation) return true;
    part.simulation = has_replied ? parse_simulation_report(part.report.simulation)
                                  : read_report_file(report_file_of(*plan.simulation, rank));
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

std::uint64_t device_allowance(double case_bytes) {
  return gigabyte + static_cast<std::uint64_t>(8 * case_bytes);
}

Session::Session(StartedWorker worker, const Task& task, double time_limit_seconds,
                 std::uint64_t seed)
    : worker_(std::move(worker)),
      task_(task),
      time_limit_seconds_(time_limit_seconds),
      sampler_(seed) {}

worker::Limits Session::limits_for(double case_bytes, bool simulated) const {
  // NCCL and NVSHMEM start in a rank's first call, and may have to come off a cold disk.
  const bool is_starting = !task_.split.empty() && !simulated && calls_made_ == 0;
  // The simulator's memory and its checks' records are in the worker too.
  return {
      .host_seconds = time_limit_seconds_ + (is_starting ? 30 : 0),
      .runtime_seconds = simulated ? simulator_seconds : time_limit_seconds_,
      .memory_bytes = 2 * gigabyte + static_cast<std::uint64_t>((simulated ? 64 : 4) * case_bytes),
      .deadlock_seconds = 1 + case_bytes / slowest_message_bytes_per_second};
}

worker::Loaded Session::load(const fs::path& library,
                             const std::optional<SimulationSettings>& simulation) {
  worker::Limits limits = limits_for(0, simulation.has_value());
  // NVIDIA's libraries can take many seconds to come off a cold disk.
  limits.host_seconds *= 3;
  const auto request = [&](int rank) {
    return worker::LoadModule{library, text_of(simulation, rank)};
  };
  return ask_each<worker::Loaded>(clients_of(worker_), limits, request).front();
}

void Session::stage(const Instance& instance) {
  if (staged_ == &instance) return;
  staged_ = nullptr;
  results_.clear();
  worker::Stage request{.host_pointers = task_.host_pointers,
                        .allowance_bytes = device_allowance(instance.planned().work.bytes),
                        .pinned = task_.pinned,
                        .has_cores = shared_gpu_ == nullptr};
  std::vector<int> descriptors;
  for (const ArgumentData& argument : instance.arguments()) {
    worker::StagedArgument staged{.name = argument.parameter.name,
                                  .element_bytes = facts_of(argument.parameter.type).bytes,
                                  .count = argument.count,
                                  .is_scalar = argument.parameter.role == Role::scalar,
                                  .filled = argument.is_array_input(),
                                  .compared = argument.is_compared(),
                                  .read_only = argument.parameter.role == Role::input};
    if (staged.is_scalar)
      std::memcpy(&staged.scalar_bits, argument.contents.data(), argument.bytes());
    if (staged.filled) descriptors.push_back(argument.contents.descriptor());
    results_.push_back(staged.compared ? SharedMemory(argument.bytes()) : SharedMemory());
    request.arguments.push_back(std::move(staged));
  }
  for (const SharedMemory& result : results_) {
    if (result.data() != nullptr) descriptors.push_back(result.descriptor());
  }
  std::optional<Quota::Claim> turn;
  if (shared_gpu_ != nullptr && instance.input_bytes() > large_upload_bytes)
    turn.emplace(shared_gpu_->uploads, 1);
  const std::vector<worker::Client*> clients = clients_of(worker_);
  for (std::size_t rank = 0; rank < clients.size(); ++rank) {
    clients[rank]->ask<worker::Done>(share_of(request, instance, task_, rank, clients.size()), {},
                                     descriptors);
  }
  staged_ = &instance;
}

std::optional<Mismatch> Session::compare(const PreparedCase& prepared, const Attempt& attempt,
                                         const worker::Limits& limits) {
  const Instance& instance = prepared.instance;
  const bool tabulated = prepared.expectation && attempt.plan.window == instance.first_window();
  const auto for_window = tabulated ? nullptr : prepared.expect(attempt.plan.window);
  const Expectation& expectation = tabulated ? *prepared.expectation : *for_window;
  const bool whole =
      tabulated || std::ranges::any_of(expectation.answers(), [](const Answer& answer) {
        return answer.property != nullptr;
      });

  std::vector<std::vector<worker::Span>> fetched;
  for (const Answer& answer : expectation.answers()) {
    const std::size_t argument = instance.index_of(answer.output);
    std::vector<std::size_t> suspects;
    for (const worker::ArgumentPlace place : attempt.report.still_poisoned) {
      if (place.argument == argument) suspects.push_back(place.index);
    }
    fetched.push_back(choose_sample(answer.count, suspects, sampler_));
    if (whole && !tabulated) prefer_huge_pages(results_[argument]);
    const worker::Span all{0, instance.arguments()[argument].count};
    const worker::Fetch fetch{argument, whole ? std::vector{all} : fetched.back()};
    for (worker::Client* client : clients_of(worker_)) client->ask<worker::Done>(fetch, limits);
  }

  std::vector<void*> results;
  results.reserve(results_.size());
  for (const SharedMemory& result : results_) results.push_back(result.data());
  for (std::size_t i = 0; i < fetched.size(); ++i) {
    const auto sample = tabulated ? std::nullopt : std::optional(indices_in(fetched[i]));
    if (auto mismatch = expectation.compare(expectation.answers()[i], results, sample))
      return mismatch;
  }
  return std::nullopt;
}

Attempt Session::attempt(const PreparedCase& prepared, const CallPlan& plan) {
  const std::vector<worker::Client*> clients = clients_of(worker_);
  const worker::Limits limits =
      limits_for(prepared.instance.planned().work.bytes, plan.simulation.has_value());
  Attempt attempt{plan};
  std::vector<Attempt> parts(clients.size());
  const auto talk = [&](auto step) {
    try {
      step();
    } catch (const worker::Stopped& stopped) {
      attempt.stopped = stopped;
    } catch (const Error& failure) {
      attempt.worker_failure = failure;
    }
  };
  talk([&] {
    stage(prepared.instance);
    ++calls_made_;
    const auto turn = shared_gpu_ != nullptr ? std::unique_lock(shared_gpu_->turn)
                                             : std::unique_lock<std::mutex>();
    const Stopwatch clock;
    auto reports = ask_each<worker::CallReport>(clients, limits, [&](int rank) {
      return worker::Call{
          plan.window, plan.poison, plan.timed, plan.skip_launches, text_of(plan.simulation, rank),
          plan.traced};
    });
    last_call_seconds_ = clock.seconds();
    for (std::size_t rank = 0; rank < parts.size(); ++rank)
      parts[rank].report = std::move(reports[rank]);
  });
  const bool is_whole = !attempt.ends_session();
  for (std::size_t rank = 0; rank < parts.size(); ++rank) {
    if (!read_part(*clients[rank], plan, rank, is_whole, parts[rank]))
      attempt.stopped = worker::Stopped{worker::Stopped::Reason::garbled};
  }
  combine_ranks(std::move(parts), attempt);
  if (!attempt.ends_session() && plan.compare) {
    talk([&] { attempt.mismatch = compare(prepared, attempt, limits); });
    // A thread of the student's may have gone on working.
    attempt.activity.late_calls =
        std::max(attempt.activity.late_calls, clients.front()->activity().late_calls);
  }
  return attempt;
}

std::vector<std::string> Session::results() const {
  std::vector<std::string> bytes(results_.size());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (results_[i].data() == nullptr) continue;
    bytes[i].assign(reinterpret_cast<const char*>(results_[i].data()),
                    staged_->arguments()[i].bytes());
  }
  return bytes;
}

worker::Transfers Session::measure_transfers(const Instance& instance) {
  stage(instance);
  worker::Transfers slowest;
  for (const worker::Transfers& own : ask_each<worker::Transfers>(
           clients_of(worker_), {}, [](int) { return worker::MeasureTransfers{}; })) {
    slowest = {std::max(slowest.in_seconds, own.in_seconds),
               std::max(slowest.out_seconds, own.out_seconds)};
  }
  return slowest;
}

}  // namespace pmpp
