#include "grader/profile/profile_report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/findings/counters.hpp"
#include "grader/findings/json.hpp"
#include "grader/profile/access_picture.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

constexpr std::size_t most_kernels = 4;
constexpr std::size_t most_lines = 6;
constexpr std::size_t longest_text = 80;

/// Something that a line does, and whether it is wasteful.
struct Remark {
  std::string text;
  bool is_waste = false;
};

void remark_on_accesses(const Counts& counts, const std::string& kind,
                        std::vector<Remark>& remarks) {
  const auto count = [&](const char* space, const char* what) {
    return count_of(counts, fmt::format("{}_{}_{}", space, kind, what));
  };
  const auto requests = [&](const char* space) {
    return counted(count(space, "requests"), fmt::format("{} {} request", space, kind));
  };
  if (const double global = count("global", "requests"); global > 0) {
    const double sectors = count("global", "sectors");
    const double ideal = count("global", "ideal_sectors");
    const bool is_waste = sectors >= 1.5 * ideal;
    remarks.push_back(
        {fmt::format("{}, {:.3g} {} each{}", requests("global"), sectors / global,
                     sectors == global ? "sector" : "sectors",
                     is_waste ? fmt::format(" where {:.3g} would do", ideal / global) : ""),
         is_waste});
  }
  if (count("shared", "requests") > 0) {
    const std::uint64_t conflicts = count("shared", "conflicts");
    remarks.push_back(
        {fmt::format("{}, {}, {}", requests("shared"),
                     counted(count("shared", "wavefronts"), "wavefront"),
                     conflicts > 0 ? format_count(conflicts) + " of them bank conflicts"
                                   : "no bank conflicts"),
         conflicts > 0});
  }
}

std::vector<Remark> remarks_on(const Counts& counts) {
  std::vector<Remark> remarks;
  remark_on_accesses(counts, "load", remarks);
  remark_on_accesses(counts, "store", remarks);
  for (const std::string space : {"global", "shared"}) {
    const std::uint64_t atomics = count_of(counts, space + "_atomics");
    const std::uint64_t conflicts = count_of(counts, space + "_atomic_conflicts");
    if (atomics == 0) continue;
    remarks.push_back({fmt::format("{}, {} of them to the address of another lane",
                                   counted(atomics, space + " atomic"), format_count(conflicts)),
                       conflicts > atomics / 4});
  }
  const double instructions = count_of(counts, "warp_instructions");
  const double lanes = count_of(counts, "thread_instructions") / instructions;
  if (lanes < 31.5)
    remarks.push_back({fmt::format("{:.3g} of 32 lanes active", lanes), lanes < 24});
  const auto mention = [&](CounterName name, const char* noun, bool is_waste = false) {
    const std::uint64_t count = count_of(counts, name.counter.name);
    if (count > 0) remarks.push_back({counted(count, noun), is_waste});
  };
  mention("divergent_branches", "warp split");
  mention("constant_load_replays", "constant load replay", true);
  mention("local_loads", "local load", true);
  mention("local_stores", "local store", true);
  mention("texture_fetches", "texture read");
  mention("barriers", "barrier");
  mention("shuffles", "shuffle");
  mention("flops", "FLOP");
  if (remarks.empty()) mention("warp_instructions", "warp instruction");
  return remarks;
}

std::string shape_text(const Index3& size) {
  if (size[2] > 1) return fmt::format("{}x{}x{}", size[0], size[1], size[2]);
  return size[1] > 1 ? fmt::format("{}x{}", size[0], size[1]) : format_count(size[0]);
}

void print_launch(Page& page, const KernelProfile& kernel) {
  const LaunchRecord& record = kernel.record;
  const std::uint64_t launches = count_of(record.counts, "launches");
  page.line().put(printable(record.name, longest_text), Tone::strong);
  page.line(fmt::format(
      "  {}{} {} of {} {}",
      launches > 1 ? fmt::format("{} launches, the costliest with ", launches) : "",
      shape_text(record.grid), record.grid == Index3{1, 1, 1} ? "block" : "blocks",
      shape_text(record.block), record.block == Index3{1, 1, 1} ? "thread" : "threads"));
  const Resources resources = kernel.resources.value_or(Resources{});
  page.line(fmt::format("  {} registers a thread, {} of shared memory a block",
                        kernel.resources ? std::to_string(resources.registers) : "unknown",
                        format_bytes(record.shared_bytes)));
  if (resources.stack_bytes > 0) {
    page.line(
        fmt::format("  {} of local memory a thread, {} of it for spilled registers",
                    format_bytes(resources.stack_bytes), format_bytes(resources.spilled_bytes)),
        Tone::warning);
  }
  const Occupancy& occupancy = kernel.occupancy;
  page.line(
      fmt::format("  occupancy {:.0f}%: {} with {} of {} warps on an SM{}",
                  100.0 * occupancy.warps / occupancy.most_warps,
                  counted(occupancy.blocks, "block"), occupancy.warps, occupancy.most_warps,
                  occupancy.warps < occupancy.most_warps ? ", limited by " + occupancy.limit : ""));
}

void print_lines(Page& page, const LaunchRecord& record, const std::string& own_file) {
  if (record.lines.empty()) return;
  page.line().line("  cost  line", Tone::faint);
  for (std::size_t i = 0; i < std::min(record.lines.size(), most_lines); ++i) {
    const auto& [where, counts] = record.lines[i];
    page.put(fmt::format("  {:>3.0f}%", 100 * cost_of(counts) / cost_of(record.counts)),
             Tone::strong);
    page.put(fmt::format("  {:>4} | ", where.line), Tone::faint)
        .put(printable(trim(where.text), longest_text));
    page.line(where.file == own_file ? "" : "  in " + where.file, Tone::faint);
    for (const Remark& remark : remarks_on(counts)) {
      page.line(fmt::format("{:>14} {}", remark.is_waste ? "!" : "", remark.text),
                remark.is_waste ? Tone::warning : Tone::faint);
    }
  }
}

void print_pictures(Page& page, const LaunchRecord& record) {
  for (const AccessSample& sample : record.samples) {
    page.line().put(fmt::format("  Line {}", sample.where.line), Tone::strong).line();
    for (const std::string& row : draw_access(sample)) page.line("  " + row);
  }
}

void print_nsight(Page& page, const NsightFigures& figures, const std::string& case_name) {
  if (case_name.empty()) return;
  page.line().put("  Nsight Compute", Tone::strong).line(", on its first launch with " + case_name);
  if (figures.empty()) page.line("  It was not among the launches that were measured.");
  for (const NsightMetric& metric : nsight_metrics) {
    if (!figures.contains(metric.key)) continue;
    const double value = figures.at(metric.key);
    page.line(fmt::format("  {:<26}{:>16}", metric.label,
                          value == std::floor(value)
                              ? format_count(static_cast<std::uint64_t>(value))
                              : format_figure(value)));
  }
}

}  // namespace

void print_profile(Page& page, const Profile& profile) {
  const Result& checked = profile.checked;
  page.put(checked.exercise, Tone::strong)
      .line(", counted by the simulator with " + checked.counted_case);
  page.line(fmt::format("Registers and occupancy are for {} {}.",
                        profile.gpu_is_model ? "a model of the" : "your", profile.gpu_name),
            Tone::faint);
  if (checked.verdict != Verdict::pass)
    page.line("This file does not pass yet; `pmpp check` says why.", Tone::warning);
  for (std::size_t i = 0; i < std::min(profile.kernels.size(), most_kernels); ++i) {
    const KernelProfile& kernel = profile.kernels[i];
    print_launch(page, kernel);
    print_lines(page, kernel.record, checked.file);
    print_pictures(page, kernel.record);
    print_nsight(page, kernel.nsight, profile.nsight_case);
  }
  if (profile.kernels.size() > most_kernels) {
    page.line().line(
        fmt::format("{} more; --json lists them all.", profile.kernels.size() - most_kernels),
        Tone::faint);
  }
  if (profile.no_nsight) page.line().explain(*profile.no_nsight);
}

std::string profile_json(const Profile& profile) {
  using Json = nlohmann::json;
  Json json{{"format", 1},
            {"exercise", profile.checked.exercise},
            {"verdict", name_of(profile.checked.verdict)},
            {"findings", profile.checked.findings},
            {"counted_case", profile.checked.counted_case},
            {"gpu", profile.gpu_name},
            {"gpu_is_model", profile.gpu_is_model},
            {"ncu_case", profile.nsight_case},
            {"no_ncu", profile.no_nsight ? Json(profile.no_nsight->what()) : Json()},
            {"kernels", Json::array()}};
  for (const KernelProfile& kernel : profile.kernels) {
    Json entry = kernel.record;
    entry["registers"] = kernel.resources ? Json(kernel.resources->registers) : Json();
    entry["spilled_bytes"] = kernel.resources ? Json(kernel.resources->spilled_bytes) : Json();
    entry["occupancy"] = {{"blocks", kernel.occupancy.blocks},
                          {"warps", kernel.occupancy.warps},
                          {"most_warps", kernel.occupancy.most_warps},
                          {"limit", kernel.occupancy.limit}};
    entry["ncu"] = kernel.nsight;
    json["kernels"].push_back(std::move(entry));
  }
  return dump(json, 2) + '\n';
}

}  // namespace pmpp
