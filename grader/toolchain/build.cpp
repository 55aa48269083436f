#include "grader/toolchain/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "grader/sandbox/sandbox.hpp"
#include "grader/support/clock.hpp"
#include "grader/support/error.hpp"
#include "grader/support/quota.hpp"
#include "grader/toolchain/build_cache.hpp"
#include "grader/toolchain/nvcc_steps.hpp"

namespace pmpp {
namespace {

const Sandbox* sandbox_for(const Toolkit& toolkit, const Recipe& recipe) {
  return recipe.is_students ? toolkit.sandbox : nullptr;
}

Finished run_nvcc(const Toolkit& toolkit, const Recipe& recipe, const fs::path& folder,
                  const std::vector<std::string>& arguments, const std::string& rules = "") {
  const Stopwatch clock;
  const auto run = [&](Command command) {
    if (const Sandbox* sandbox = sandbox_for(toolkit, recipe)) {
      std::vector<fs::path> linked;
      linked.reserve(recipe.links.size());
      for (const auto& [name, target] : recipe.links) linked.push_back(fs::absolute(target));
      command = sandbox->compiler(command, linked);
    }
    return run_command(command, compile_limit_seconds - clock.seconds());
  };
  Command command{toolkit.arguments, folder, {"TMPDIR=.", "LC_ALL=C"}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  if (!rules.empty()) {
    if (recipe.has_plain_prelude) {
      if (auto finished = run_nvcc_steps(toolkit, command, rules, run)) return std::move(*finished);
    }
    command.arguments.insert(command.arguments.end(), {"-MD", "-MF", rules});
  }
  Finished finished = run(command);
  if (!finished.timed_out && finished.status.was_ended_from_outside())
    throw Error("Something else ended the compiler.", "Try again.");
  return finished;
}

Build run_recipe(const Toolkit& toolkit, const Recipe& recipe, const fs::path& folder) {
  std::optional<Quota::Claim> turn;
  if (recipe.is_students && toolkit.builds_at_once != nullptr)
    turn.emplace(*toolkit.builds_at_once, 1);
  std::vector<std::future<Finished>> running;
  running.reserve(recipe.commands.size());
  for (const std::vector<std::string>& arguments : recipe.commands) {
    running.push_back(std::async(compiler_policy(), run_nvcc, std::cref(toolkit), std::cref(recipe),
                                 folder, arguments, fmt::format("{}.d", running.size())));
  }
  std::vector<Finished> results;
  results.reserve(running.size() + 1);
  for (auto& command : running) results.push_back(command.get());
  const auto failed = [](const Finished& result) { return !result.status.succeeded(); };
  if (!recipe.final_command.empty() && std::ranges::none_of(results, failed)) {
    results.push_back(run_nvcc(toolkit, recipe, folder, recipe.final_command));
  }
  const auto failure = std::ranges::find_if(results, failed);
  if (failure == results.end()) return {true, false, results.front().output, {}, folder};
  return {false,           failure->timed_out,
          failure->output, {},
          folder,          static_cast<int>(failure - results.begin())};
}

}  // namespace

Build build(const Toolkit& toolkit, const Recipe& recipe) {
  const Sandbox* sandbox = sandbox_for(toolkit, recipe);
  return build_once(
      toolkit, recipe, [&](const fs::path& folder) { return run_recipe(toolkit, recipe, folder); },
      sandbox != nullptr ? sandbox->builds() : fs::path());
}

}  // namespace pmpp
