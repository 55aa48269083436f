#include "grader/batch/record.hpp"

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/text.hpp"

namespace pmpp::batch {
namespace {

constexpr int record_format = 1;
constexpr std::size_t most_findings = 20;
constexpr std::size_t longest_text = 2000;

// Work that the host or a library did earns nothing, however right it is.
Tier tier_spoilt_by(const Finding& finding, const Result& result) {
  const auto seen = std::ranges::find(result.cases, finding.case_name,
                                      [](const CaseOutcome& one) { return one.planned.name; });
  return seen == result.cases.end() || finding.kind == "lesson" ? Tier::golden : seen->planned.tier;
}

std::vector<std::string> groups_earned(const Result& result) {
  if (result.verdict != Verdict::pass && result.verdict != Verdict::fail) return {};
  std::vector<std::string> groups;
  Tier below = Tier::golden;
  for (const auto& [name, last] :
       {std::pair("small", Tier::small), {"medium", Tier::medium}, {"large", Tier::large}}) {
    const auto spoils = [&, tier = last](const Finding& finding) {
      return finding.severity == Severity::error && !misses_technique(finding) &&
             tier_spoilt_by(finding, result) <= tier;
    };
    // A group of which every case was too slow, or could not run here, shows nothing.
    bool has_cases = false;
    bool has_passed = false;
    for (const CaseOutcome& outcome : result.cases) {
      if (outcome.planned.tier <= below || outcome.planned.tier > last) continue;
      has_cases = true;
      has_passed = has_passed || outcome.status == CaseOutcome::Status::passed;
    }
    below = last;
    const bool ran = has_passed || !has_cases;
    if (ran && std::ranges::none_of(result.findings, spoils)) groups.emplace_back(name);
  }
  if (result.verdict == Verdict::pass) groups.emplace_back("lesson");
  return groups;
}

void shorten(SourceLine& where, const fs::path& folder) {
  const std::string prefix = display_path(fs::absolute(folder)) + '/';
  if (where.file.starts_with(prefix)) where.file.erase(0, prefix.size());
  where.text = printable(where.text, longest_text);
}

}  // namespace

Record record_of(const Result& result, const fs::path& folder) {
  Record record{.seed = result.seed,
                .verdict = result.verdict,
                .groups = groups_earned(result),
                .findings = result.findings};
  if (result.verdict == Verdict::ungraded)
    record.obstacle = trim(result.obstacle->what() + (' ' + result.obstacle->remedy()));
  record.findings.resize(std::min(record.findings.size(), most_findings));
  for (Finding& finding : record.findings) {
    finding.message = printable(finding.message, longest_text);
    shorten(finding.where, folder);
    for (RelatedLine& related : finding.related) shorten(related.where, folder);
  }
  // The slowest kind of data counts.
  for (const Performance& timed : result.performance) {
    if (timed.estimated || !timed.reference) continue;
    record.speed_ratio = std::max(record.speed_ratio.value_or(0), timed.reference->witnessed_ratio);
  }
  return record;
}

bool depends_on_change(const Record& record, const std::vector<Waiver>& waivers) {
  return std::ranges::any_of(record.findings, [&](const Finding& finding) {
    const auto covers_it = [&](const Waiver& waiver) { return covers(waiver, finding); };
    return std::ranges::any_of(waivers, covers_it) !=
           std::ranges::any_of(record.waivers, covers_it);
  });
}

std::optional<Record> read_record(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(file));
    if (json.at("format") > record_format)
      throw Error(display_path(file) + " was written by a newer pmpp.", "Update pmpp.");
    Record record{.fingerprint = json.at("fingerprint"),
                  .seed = json.at("seed"),
                  .origin = json.at("origin"),
                  .obstacle = json.at("obstacle"),
                  .groups = json.at("groups"),
                  .findings = json.at("findings"),
                  .waivers = json.at("waivers")};
    for (const Verdict verdict :
         {Verdict::pass, Verdict::fail, Verdict::compile_error, Verdict::not_started}) {
      if (json.at("verdict") == name_of(verdict)) record.verdict = verdict;
    }
    if (json.contains("speed_ratio")) record.speed_ratio = json.at("speed_ratio");
    return record;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // the check is simply made again
  }
}

void write_record(const fs::path& file, const Record& record) {
  nlohmann::json json{{"format", record_format},     {"fingerprint", record.fingerprint},
                      {"seed", record.seed},         {"origin", record.origin},
                      {"obstacle", record.obstacle}, {"verdict", name_of(record.verdict)},
                      {"groups", record.groups},     {"findings", record.findings},
                      {"waivers", record.waivers}};
  if (record.speed_ratio) json["speed_ratio"] = *record.speed_ratio;
  write_file(file, dump(json, 1) + '\n');
}

}  // namespace pmpp::batch
