#include "grader/toolchain/nvcc_steps.hpp"

#include <algorithm>
#include <fstream>
#include <future>

#include "grader/support/clock.hpp"
#include "grader/support/text.hpp"

namespace pmpp {
namespace {

using Lines = std::vector<std::string>;

// The first steps, in nvcc's order. Those that follow need the results of all four.
enum Step { host_preprocessor, host_front_end, device_preprocessor, device_front_end, rest };

constexpr std::string_view id_flag = " --module_id_file_name \"";

struct Plan {
  Lines environment;
  Lines steps;  // for a shell
  std::string id_file;
};

// A script that stands in for nvcc may do things that --dryrun does not show.
bool is_machine_code(const fs::path& program) {
  std::string start(4, ' ');
  std::ifstream(program).read(start.data(), 4);
  return start == "\177ELF";
}

bool is_familiar(const Lines& steps) {
  const auto is_foreign = [](const std::string& step) {
    return step.starts_with('-') || contains(step, "cicc\" ") || contains(step, "nvlink ");
  };
  return steps.size() > rest && contains(steps[host_preprocessor], " -E ") &&
         steps[host_front_end].starts_with("cudafe++ ") &&
         contains(steps[host_front_end], " --gen_module_id_file ") &&
         contains(steps[device_preprocessor], " -E ") &&
         contains(steps[device_front_end], "cicc\" ") &&
         contains(steps[device_front_end], id_flag) &&
         std::none_of(steps.begin() + rest, steps.end(), is_foreign);
}

std::optional<Plan> ask_for_plan(Command nvcc, double limit_seconds) {
  if (!is_machine_code(nvcc.arguments.front())) return std::nullopt;
  nvcc.arguments.emplace_back("--dryrun");
  const Finished listed = run_command(nvcc, limit_seconds);
  if (!listed.status.succeeded()) return std::nullopt;
  Plan plan{nvcc.environment};
  for (std::string_view line : split(listed.output, '\n')) {
    // What nvcc says of its flags, such as that an architecture is old, is not about the file.
    if (line.starts_with("nvcc warning")) continue;
    if (!line.starts_with("#$ ")) return std::nullopt;
    line.remove_prefix(3);
    if (line.find('=') >= line.find(' ')) {
      plan.steps.emplace_back(line);
      continue;
    }
    const std::string_view name = line.substr(0, line.find('=') + 1);
    std::erase_if(plan.environment, [&](const std::string& old) { return old.starts_with(name); });
    plan.environment.emplace_back(line);
  }
  if (!is_familiar(plan.steps)) return std::nullopt;
  plan.id_file = between(plan.steps[device_front_end], id_flag, "\"");
  return plan;
}

// gcc puts several headers on a line and escapes # and $. nvcc does neither. Gives nothing if a
// name leads to no file, since a change to that header would go unnoticed.
std::optional<std::string> rules_as_nvcc_writes(const fs::path& folder, const Lines& files) {
  std::string rules = "module:\n";
  for (const std::string& name : files) {
    std::string text = read_file(folder / name);
    text = replace_all(text.substr(text.find(':') + 1), "\\\n", "");
    text = replace_all(replace_all(text, " ", "\n"), "\\\n", " ");
    text = replace_all(replace_all(text, "\\#", "#"), "$$", "$");
    for (const std::string_view header : split(text, '\n')) {
      if (header.empty()) continue;
      if (!fs::exists(folder / header)) return std::nullopt;
      rules += replace_all(header, " ", "\\ ") + '\n';
    }
  }
  return rules;
}

}  // namespace

std::optional<Finished> run_steps_side_by_side(const Command& nvcc, const std::string& rules,
                                               double limit_seconds) {
  const Stopwatch clock;
  const std::optional<Plan> plan = ask_for_plan(nvcc, limit_seconds);
  if (!plan) return std::nullopt;
  const Lines& steps = plan->steps;
  // Other commands may be running in the same folder.
  const std::string host_rules = rules + ".host";
  const std::string device_rules = rules + ".device";
  const std::string own_id_file = rules + ".module_id";
  const auto run = [&](const Lines& chain) {
    return run_command({{"/bin/sh", "-c", join(chain, " && ")}, nvcc.folder, plan->environment},
                       limit_seconds - clock.seconds());
  };

  // All that cicc needs of cudafe++ is an id for the file's private names. It can make one itself,
  // as it does under -ptx, and its work counts only if that turns out the same.
  const std::string flag(id_flag);
  const std::string unhindered = replace_all(steps[device_front_end], flag + plan->id_file,
                                             " --gen_module_id_file" + flag + own_id_file);
  auto early =
      std::async(std::launch::async, run,
                 Lines{steps[device_preprocessor] + " -MD -MF " + device_rules, unhindered});
  Finished host = run({steps[host_preprocessor] + " -MD -MF " + host_rules, steps[host_front_end]});
  Finished device = early.get();
  const bool is_refused = host.status.code <= 2 && contains(host.output, " detected in the compil");
  if (host.timed_out || (!host.status.succeeded() && is_refused)) return host;
  if (device.timed_out) return device;
  if (!host.status.succeeded() || !device.status.succeeded()) return std::nullopt;
  const std::optional<std::string> headers =
      rules_as_nvcc_writes(nvcc.folder, {host_rules, device_rules});
  if (!headers) return std::nullopt;

  Lines remaining(steps.begin() + rest, steps.end());
  if (read_file(nvcc.folder / own_id_file) != read_file(nvcc.folder / plan->id_file)) {
    remaining.insert(remaining.begin(), {steps[device_preprocessor], steps[device_front_end]});
    device.output.clear();
  }
  Finished whole = run(remaining);
  if (!whole.status.succeeded() && !whole.timed_out) return std::nullopt;
  whole.output.insert(0, host.output + device.output);
  write_file(nvcc.folder / rules, *headers);
  return whole;
}

}  // namespace pmpp
