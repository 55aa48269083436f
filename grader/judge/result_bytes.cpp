#include "grader/judge/result_bytes.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/hash.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Json = nlohmann::json;

// Binding by position stops the build when a structure gains a member that is not listed here.
#define PMPP_MEMBERS(Type, ...)   \
  auto members(Type& whole) {     \
    auto& [__VA_ARGS__] = whole;  \
    return std::tie(__VA_ARGS__); \
  }

PMPP_MEMBERS(Work, bytes, flops)
PMPP_MEMBERS(Shape, sizes, variant)
PMPP_MEMBERS(Case, shape, tier, name, work)
PMPP_MEMBERS(CaseOutcome, planned, status, reason, ranks)
PMPP_MEMBERS(Printed, case_name, beginning, bytes)
PMPP_MEMBERS(LessonMeasure, what, value, at_least, at_most)
PMPP_MEMBERS(CpuBaseline, serial, cpu, cpu_share, all_cores, cores)
PMPP_MEMBERS(Spread, median, low, high, samples)
PMPP_MEMBERS(worker::Transfers, in_seconds, out_seconds)
PMPP_MEMBERS(worker::Ceilings, bytes_per_second, flops_per_second)
PMPP_MEMBERS(Comparison, name, seconds, ratio, witnessed_ratio)
PMPP_MEMBERS(Performance, case_name, work, host, gpu_name, estimated, gpu, transfers, solve_copies,
             ceilings, reference, peer, peer_missing, slowdown)
PMPP_MEMBERS(SourceLine, file, line, text)
PMPP_MEMBERS(LineCounts, where, counts)
PMPP_MEMBERS(AccessSample, where, space, kind, variable, size, positions, cost, ideal)
PMPP_MEMBERS(LaunchRecord, name, symbol, grid, block, shared_bytes, counts, lines, arguments,
             samples)
PMPP_MEMBERS(Operation, kind, name, amount, stream, rank, where, after, start, end)
PMPP_MEMBERS(Schedule, case_name, measured, length, operations)
PMPP_MEMBERS(Step, place, name, bytes, runs, seconds)
PMPP_MEMBERS(Stages, case_name, estimated_for, steps)
PMPP_MEMBERS(Result, exercise, title, file, tokens, lesson_file, verdict, seed, device, gpu_name,
             no_gpu, obstacle, not_examined, findings, cases, printed, picture_folder, pictures,
             counted_case, kernels, lesson, performance, smaller_sizes, not_timed, timeline, stages,
             files, reused)

template <class T>
concept Listed = requires(T value) { members(value); };
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
Json pack(T& value) {
  Json json = Json::array();
  if constexpr (Listed<T>) {
    std::apply([&](auto&... member) { (json.push_back(pack(member)), ...); }, members(value));
  } else if constexpr (std::same_as<T, std::optional<Error>>) {
    if (value) json = Json::array({value->what(), value->remedy()});
  } else if constexpr (Optional<T>) {
    if (value) json.push_back(pack(*value));
  } else if constexpr (Vector<T>) {
    for (auto& element : value) json.push_back(pack(element));
  } else if constexpr (std::same_as<T, Counts>) {
    // A result can hold tens of thousands, and one string is far quicker to read than an object.
    std::string text;
    for (const auto& [name, count] : value) text += fmt::format("{} {} ", name, count);
    json = text;
  } else {
    json = value;
  }
  return json;
}

template <class T>
void unpack(const Json& json, T& value) {
  if constexpr (Listed<T>) {
    std::size_t next = 0;
    std::apply([&](auto&... member) { (unpack(json.at(next++), member), ...); }, members(value));
  } else if constexpr (std::same_as<T, std::optional<Error>>) {
    if (!json.empty()) value.emplace(json.at(0).get<std::string>(), json.at(1).get<std::string>());
  } else if constexpr (Optional<T>) {
    if (!json.empty()) unpack(json.at(0), value.emplace());
  } else if constexpr (Vector<T>) {
    for (const Json& element : json) unpack(element, value.emplace_back());
  } else if constexpr (std::same_as<T, Counts>) {
    const auto words = split(json.get_ref<const std::string&>(), ' ');
    for (std::size_t i = 0; i + 1 < words.size(); i += 2)
      value.emplace_hint(value.end(), words[i], leading_number(words[i + 1]));
  } else {
    json.get_to(value);
  }
}

}  // namespace

// CBOR, unlike JSON, keeps infinities and a student's text in any encoding.
std::string to_bytes(Result result) {
  std::string bytes;
  Json::to_cbor(pack(result), bytes);
  return digest({bytes}) + bytes;
}

std::optional<Result> result_from_bytes(std::string_view bytes) {
  const std::string_view checksum = bytes.substr(0, digest({}).size());
  bytes.remove_prefix(checksum.size());
  if (digest({bytes}) != checksum) return std::nullopt;
  Result result;
  unpack(Json::from_cbor(bytes), result);
  return result;
}

}  // namespace pmpp
