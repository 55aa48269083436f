#include "grader/report/performance_page.hpp"

#include <fmt/core.h>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

void print_row(Page& page, std::string_view label, std::string_view figure,
               std::string_view remark) {
  page.put(fmt::format("  {:<18}", label)).put(fmt::format("{:>14}", figure), Tone::strong);
  page.line(remark.empty() ? "" : fmt::format("   {}", remark));
}

std::string times(double factor) {
  return format_figure(factor) + 'x';
}

void print_rate(Page& page, const char* label, const char* unit, double rate, double ceiling) {
  if (rate == 0) return;
  print_row(
      page, label, fmt::format("{} {}", format_figure(rate / 1e9), unit),
      fmt::format("{:.0f}% of this GPU's {}", 100 * rate / ceiling, format_figure(ceiling / 1e9)));
}

}  // namespace

void print_times(Page& page, const Performance& performance) {
  const CpuBaseline& host = performance.host;
  const Spread& gpu = performance.gpu;
  const char* mark = performance.estimated ? "estimated " : "";
  page.line().put("Speed", Tone::strong).put(" with " + performance.case_name);
  page.line(performance.estimated ? ", estimated for an " + performance.gpu_name : "");
  print_row(page, "your solve", format_seconds(gpu.median),
            performance.estimated ? "an estimate from the simulator's counts"
                                  : fmt::format("median of {} runs, spread {:.1f}%", gpu.samples,
                                                100 * gpu.relative_width()));
  if (performance.reference) {
    print_row(page, "reference solution", format_seconds(performance.reference->seconds),
              fmt::format("yours takes {} as long", times(performance.reference->ratio)));
  }
  // A peer that is the CPU's cores has its row below.
  if (const auto& peer = performance.peer; peer && peer->seconds != host.all_cores) {
    print_row(page, peer->name, format_seconds(peer->seconds),
              fmt::format("you: {:.0f}% of {}", 100 / peer->ratio, peer->name));
  }
  page.paragraph(performance.peer_missing, 2, Tone::faint);
  print_row(page, "one CPU core", format_seconds(host.cpu),
            fmt::format("{}speedup {}{}", mark, times(performance.kernel_speedup()),
                        host.cpu_share < 1 ? fmt::format(" (scaled from {}% of the job)",
                                                         format_figure(100 * host.cpu_share))
                                           : ""));
  if (host.cores > 1) {
    print_row(page, fmt::format("all {} CPU cores", host.cores), format_seconds(host.all_cores),
              fmt::format("{}speedup {}", mark, times(performance.speedup_over_all_cores())));
  }
  print_rate(page, "memory traffic", "GB/s", performance.bytes_per_second(),
             performance.ceilings.bytes_per_second);
  print_rate(page, "arithmetic", "GFLOP/s", performance.flops_per_second(),
             performance.ceilings.flops_per_second);
  for (const std::string& caution : performance.cautions())
    page.paragraph(caution, 2, Tone::warning);
}

void print_amdahl(Page& page, const Performance& performance) {
  const char* mark = performance.estimated ? " (estimated)" : "";
  page.line()
      .put("Amdahl's law", Tone::strong)
      .line(", for an application that loads, computes and stores");
  print_row(page, "serial host work", format_seconds(performance.host.serial),
            fmt::format("parallel fraction {:.1f}%", 100 * performance.parallel_fraction()));
  print_row(
      page, "overall speedup", times(performance.law().overall),
      fmt::format("ceiling {}, however fast the kernel{}", times(performance.law().ceiling), mark));
  print_row(page, "with transfers", times(performance.with_transfers()),
            performance.solve_copies
                ? fmt::format("the same: your solve makes the copies{}", mark)
                : fmt::format("{} in, {} out{}", format_seconds(performance.transfers.in_seconds),
                              format_seconds(performance.transfers.out_seconds), mark));
  page.paragraph(performance.limit(), 2);
}

}  // namespace pmpp
