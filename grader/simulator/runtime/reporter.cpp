#include "grader/simulator/runtime/reporter.hpp"

#include <algorithm>

#include "grader/findings/report_file.hpp"

namespace pmpp::simulator {
namespace {

bool same_bug(const Finding& a, const Finding& b) {
  return a.kind == b.kind && a.cause == b.cause && a.where.line == b.where.line &&
         a.where.file == b.where.file && (a.where.line != 0 || a.message == b.message);
}

}  // namespace

Reporter::Reporter(SimulationReport& report, std::string file)
    : report_(&report), file_(std::move(file)) {
  std::error_code not_there_yet;
  fs::resize_file(file_, 0, not_there_yet);
}

std::size_t Reporter::add(Finding finding) {
  sift();
  for (const std::size_t known : distinct_) {
    if (same_bug(report_->findings[known], finding)) return known;
  }
  report_->findings.push_back(std::move(finding));
  return report_->findings.size() - 1;
}

void Reporter::set_severity(std::size_t finding, Severity severity) {
  findings_changed_ |= std::exchange(report_->findings.at(finding).severity, severity) != severity;
}

void Reporter::sift() {
  const std::vector<Finding>& all = report_->findings;
  for (; sifted_ < all.size(); ++sifted_) {
    const auto known = std::ranges::find_if(
        distinct_, [&](std::size_t earlier) { return same_bug(all[earlier], all[sifted_]); });
    if (known == distinct_.end()) {
      distinct_.push_back(sifted_);
    } else if (all[*known].severity == Severity::note && all[sifted_].severity == Severity::error) {
      *known = sifted_;
    } else {
      continue;
    }
    findings_changed_ = true;
  }
}

SimulationReport Reporter::summary(bool with_findings, std::size_t first_launch) const {
  SimulationReport result{
      .launches = {report_->launches.begin() + first_launch, report_->launches.end()},
      .unsupported = report_->unsupported,
      .instructions = report_->instructions};
  if (!with_findings) return result;
  for (const std::size_t place : distinct_) result.findings.push_back(report_->findings[place]);
  return result;
}

void Reporter::publish(bool in_full) {
  sift();
  const bool with_findings = std::exchange(findings_changed_, false) || in_full;
  const bool has_news = with_findings || published_launches_ < report_->launches.size() ||
                        published_unsupported_ != report_->unsupported.has_value();
  if (!has_news || file_.empty()) return;
  append_to_report_file(file_, summary(with_findings, published_launches_));
  published_launches_ = report_->launches.size();
  published_unsupported_ = report_->unsupported.has_value();
}

SimulationReport Reporter::whole_report() {
  sift();
  return summary(true, 0);
}

}  // namespace pmpp::simulator
