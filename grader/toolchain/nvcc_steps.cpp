#include "grader/toolchain/nvcc_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <mutex>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/make_rules.hpp"
#include "grader/toolchain/prelude_cache.hpp"

namespace pmpp {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view id_flag = " --module_id_file_name \"";
constexpr std::string_view make_id_flag = " --gen_module_id_file";
constexpr std::size_t most_preprocessed_bytes = 16 << 20;

/// The host's or the device's way through the source. Steps are lines for a shell.
struct Pass {
  std::string preprocessor;  // without the two file names
  std::string source;
  std::string preprocessed;
  std::string front_end;
};

struct Plan {
  Lines environment;
  std::vector<Pass> passes;  // the host's first, if it has one
  Lines later_steps;
};

// A script that stands in for nvcc may do things that --dryrun does not show.
bool is_machine_code(const fs::path& program) {
  std::string start(4, ' ');
  std::ifstream(program).read(start.data(), 4);
  return start == "\177ELF";
}

bool is_front_end(const std::string& step) {
  return step.starts_with("cudafe++ ") || contains(step, "cicc\" ");
}

// The preprocessor's step ends as in: "a.cu" -o "a.ii"
std::optional<Pass> read_pass(const std::string& step, const std::string& front_end) {
  const std::size_t output = step.rfind("\" -o \"");
  const std::size_t source = step.rfind(" \"", output);
  const bool is_familiar = contains(step, " -E ") && contains(step, prelude_flag) &&
                           step.find(" -include ") == step.rfind(" -include ") &&
                           output != std::string::npos && source != std::string::npos &&
                           is_front_end(front_end) && contains(front_end, id_flag) &&
                           !contains(front_end, " --clang");
  if (!is_familiar) return std::nullopt;
  return Pass{step.substr(0, source), std::string(between(step.substr(source), "\"", "\"")),
              std::string(between(step.substr(output), "-o \"", "\"")), front_end};
}

// The steps depend only on the arguments and the folder, so a class needs to ask once.
std::string list_steps(Command nvcc) {
  static std::mutex mutex;
  static std::map<Lines, std::pair<std::string, std::string>> known;
  const std::string folder = '"' + nvcc.folder.string() + '/';
  nvcc.arguments.emplace_back("--dryrun");
  std::unique_lock lock(mutex);
  if (const auto found = known.find(nvcc.arguments); found != known.end())
    return replace_all(found->second.second, found->second.first, folder);
  lock.unlock();
  const Finished listed = run_command(nvcc, 60);
  if (!listed.status.succeeded()) return {};
  lock.lock();
  if (contains(listed.output, folder)) known[nvcc.arguments] = {folder, listed.output};
  return listed.output;
}

std::optional<Plan> ask_for_plan(const Command& nvcc) {
  if (!is_machine_code(nvcc.arguments.front())) return std::nullopt;
  const std::string listed = list_steps(nvcc);
  Plan plan{nvcc.environment};
  Lines& steps = plan.later_steps;
  for (std::string_view line : split(listed, '\n')) {
    // What nvcc says of its flags, such as that an architecture is old, is not about the file.
    if (line.starts_with("nvcc warning")) continue;
    if (!line.starts_with("#$ ")) return std::nullopt;
    line.remove_prefix(3);
    if (line.find('=') >= line.find(' ')) {
      steps.emplace_back(line);
      continue;
    }
    const std::string_view name = line.substr(0, line.find('=') + 1);
    std::erase_if(plan.environment, [&](const std::string& old) { return old.starts_with(name); });
    plan.environment.emplace_back(line);
  }
  while (const auto pass = steps.size() < 2 ? std::nullopt : read_pass(steps[0], steps[1])) {
    plan.passes.push_back(*pass);
    steps.erase(steps.begin(), steps.begin() + 2);
  }
  const auto is_foreign = [](const std::string& step) {
    return step.starts_with('-') || is_front_end(step) || contains(step, "nvlink ");
  };
  if (plan.passes.empty() || plan.passes.size() > 2 || std::ranges::any_of(steps, is_foreign) ||
      !contains(plan.passes.front().front_end, make_id_flag)) {
    return std::nullopt;
  }
  // gold, where there is one, reads the C++ library in a third of the usual linker's time. But it
  // loses pointers to a function that --defsym replaces.
  if (!steps.empty() && contains(steps.back(), " -shared ") && !contains(steps.back(), "--defsym"))
    steps.back() = fmt::format("{{ {0} -fuse-ld=gold 2>/dev/null || {0}; }}", steps.back());
  return plan;
}

/// Ends the attempt. Only a time-out is worth reporting.
struct Failed {
  Finished step;
};

class Steps {
 public:
  Steps(const Toolkit& toolkit, Plan plan, fs::path folder, const RunCompiler& run)
      : toolkit_(toolkit), plan_(std::move(plan)), folder_(std::move(folder)), run_(run) {}

  // Each of the functions below gives what its steps printed.
  std::string run_all(const std::string& rules) {
    std::string headers = ":\n";
    std::string printed = plan_.passes.size() == 1
                              ? run_pass(plan_.passes[0], plan_.passes[0].front_end, headers)
                              : run_both_passes(headers);
    if (!plan_.later_steps.empty()) printed += run_step(join(plan_.later_steps, " && "));
    write_file(folder_ / rules, headers);
    return printed;
  }

 private:
  std::string run_step(const std::string& step) const {
    Finished finished = run_({{"/bin/sh", "-c", step}, folder_, plan_.environment});
    if (!finished.status.succeeded()) throw Failed{std::move(finished)};
    return finished.output;
  }

  // The preprocessor gets only the prelude's macros, and what is needed of its code goes in after.
  std::string run_pass(const Pass& pass, const std::string& front_end, std::string& headers) const {
    const Build prelude = preprocess_prelude(toolkit_, pass.preprocessor, plan_.environment);
    if (!prelude.succeeded) throw Failed{};
    auto loading = std::async(std::launch::async, load_prelude, std::cref(prelude));
    const std::string macros = pass.preprocessed + ".macros";
    const std::string own_rules = pass.preprocessed + ".d";
    write_file(folder_ / macros, read_file(prelude_macros(prelude)));
    const std::string printed = run_step(
        fmt::format("{} {} -o {} -MD -MF {}",
                    replace_all(pass.preprocessor, prelude_flag, " -imacros " + shell_word(macros)),
                    shell_word(pass.source), shell_word(pass.preprocessed), shell_word(own_rules)));

    const std::optional<std::string> own_headers = rules_from_gcc(folder_, own_rules);
    const std::string text = read_file(folder_ / pass.preprocessed, most_preprocessed_bytes);
    const std::size_t start =
        text.find(fmt::format("<command-line>\" 2\n# 1 \"{}\"\n", pass.source));
    if (!own_headers || start == std::string::npos) throw Failed{};
    const std::string code = text.substr(text.find('\n', start) + 1);
    const std::string users =
        front_end.starts_with("cudafe++ ") ? code + launch_code(prelude) : code;
    const std::string opening = text.substr(0, text.find('\n', text.find("<command-line>")) + 1);
    write_file(folder_ / pass.preprocessed, opening + loading.get()->pruned_for(users) + code);
    headers += read_file(prelude_rules(prelude)).substr(2) +
               replace_all(own_headers->substr(1), '\n' + macros + '\n', "\n");
    return printed + run_step(front_end);
  }

  // All that cicc needs of cudafe++ is an id for the file's private names. It can make one itself,
  // as it does under -ptx, and its work counts only if that turns out the same.
  std::string run_both_passes(std::string& headers) const {
    const Pass& host = plan_.passes[0];
    const Pass& device = plan_.passes[1];
    const std::string id_file(between(device.front_end, id_flag, "\""));
    const std::string own_id_file = id_file + ".device";
    const std::string unhindered =
        replace_all(device.front_end, fmt::format("{}{}", id_flag, id_file),
                    fmt::format("{}{}{}", make_id_flag, id_flag, own_id_file));
    std::string device_headers;
    auto early =
        std::async(compiler_policy(), [&] { return run_pass(device, unhindered, device_headers); });
    const std::string on_host = run_pass(host, host.front_end, headers);
    const std::string on_device = early.get();
    headers += device_headers;
    if (read_file(folder_ / own_id_file) != read_file(folder_ / id_file))
      run_step(device.front_end);
    return on_host + on_device;
  }

  const Toolkit& toolkit_;
  Plan plan_;
  fs::path folder_;
  const RunCompiler& run_;
};

}  // namespace

std::optional<Finished> run_nvcc_steps(const Toolkit& toolkit, Command nvcc,
                                       const std::string& rules, const RunCompiler& run) {
  // Without --keep, nvcc removes files in steps of its own. Other commands share the folder.
  if (std::ranges::count(nvcc.arguments, "--keep") == 0) {
    fs::create_directory(nvcc.folder / (rules + ".steps"));
    nvcc.arguments.insert(nvcc.arguments.end(), {"--keep", "--keep-dir", rules + ".steps"});
  }
  std::optional<Plan> plan = ask_for_plan(nvcc);
  if (!plan) return std::nullopt;
  try {
    return Finished{.output = Steps(toolkit, std::move(*plan), nvcc.folder, run).run_all(rules)};
  } catch (const Failed& failed) {
    return failed.step.timed_out ? std::optional(failed.step) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // too large a file, or a cache that was just emptied
  }
}

std::launch compiler_policy() {
  return environment_value("PMPP_LOW_MEMORY").empty() ? std::launch::async : std::launch::deferred;
}

}  // namespace pmpp
