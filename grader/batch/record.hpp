#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/judge/result.hpp"
#include "grader/judge/waiver.hpp"

namespace pmpp::batch {

/// What is kept of one check. Scores are worked out from it, so new points need no new check.
struct Record {
  std::string fingerprint;  // of everything that decides the verdict, waivers aside
  std::uint64_t seed = 0;
  std::map<std::string, std::string> origin;  // versions, hashes, flags and hardware
  Verdict verdict = Verdict::ungraded;
  std::string obstacle;
  std::vector<std::string> groups;  // those that were earned: small, medium, large, lesson
  std::vector<Finding> findings;
  std::vector<Waiver> waivers;        // that were in force
  std::optional<double> speed_ratio;  // the student's time over the reference solution's
};

/// Findings' paths are made relative to `folder`.
Record record_of(const Result& result, const fs::path& folder);

/// Whether other waivers could give it another verdict.
bool depends_on_change(const Record& record, const std::vector<Waiver>& waivers);

/// Empty if there is none or it is damaged. Throws an Error if it is from a newer pmpp.
std::optional<Record> read_record(const fs::path& file);
void write_record(const fs::path& file, const Record& record);

}  // namespace pmpp::batch
