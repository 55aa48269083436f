#include "grader/toolchain/problem_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <mutex>

#include "grader/support/error.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/diagnostics.hpp"

namespace pmpp {
namespace {

constexpr const char* problem_library_name = "problem.so";
constexpr std::size_t most_errors_shown = 5;

// The library has a registry of its own, so it needs no symbol of pmpp's.
constexpr const char* registry_source = R"(#include "grader/problems/problem.cpp"
extern "C" [[gnu::visibility("default")]] std::vector<pmpp::Problem>* pmpp_problems() {
  static std::vector<pmpp::Problem> problems;
  return &problems;
}
pmpp::RegisteredProblem::RegisteredProblem(Problem problem) {
  pmpp_problems()->push_back(std::move(problem));
}
#include "grader/problems/picture.cpp"
)";

struct Loaded {
  const Problem* problem = nullptr;
  std::string build;
  std::optional<Error> failure;  // kept, so that a broken file is compiled once
};

std::mutex loading;
std::map<fs::path, Loaded> loaded;

Error compile_error(const Build& failed, const StudentSource& source) {
  std::vector<Finding> findings = read_diagnostics(failed, {source});
  findings.resize(std::min(findings.size(), most_errors_shown));
  std::string text = fmt::format("The problem {} does not compile.", display_path(source.path()));
  for (const Finding& finding : findings) {
    const SourceLine& where = finding.where;
    text += where.line > 0 ? fmt::format("\n{}:{}: ", where.file, where.line) : "\n";
    text += finding.message;
    if (!where.text.empty()) text += "\n    " + where.text;
    for (const std::string& row : finding.picture) text += "\n    " + row;
  }
  return Error(text);
}

fs::path build_library(const fs::path& file) {
  const StudentSource source(file);
  Recipe recipe{.files = {{"registry.cpp", registry_source}},
                .links = {{"share", share_folder()}},
                .outputs = {problem_library_name},
                .final_command = {"-shared", "-cudart=none", "-cudadevrt=none", "--no-device-link",
                                  "-Xcompiler=-fopenmp", "problem.o", "registry.o", "-o",
                                  problem_library_name}};
  std::vector<std::string> flags = source.add_to(recipe);
  flags.insert(flags.end(), {"-c", "-std=c++20", "-O2", "-Ishare",
                             "-Xcompiler=-fPIC,-fopenmp,-fvisibility=hidden"});
  recipe.commands = {flags, flags};
  recipe.commands[0].insert(recipe.commands[0].end(), {source.name_in_build(), "-o", "problem.o"});
  recipe.commands[1].emplace_back("registry.cpp");
  const Toolkit toolkit = find_toolkit();
  // A toolkit with its own compiler may need a newer C++ library than pmpp has loaded.
  if (!toolkit.environment.empty())
    recipe.final_command.emplace_back("-Xcompiler=-static-libstdc++");
  const Build built = build(toolkit, recipe);
  if (!built.succeeded) throw compile_error(built, source);
  return built.folder / problem_library_name;
}

Loaded build_and_open(const fs::path& file) {
  const fs::path library = build_library(file);
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string reason = dlerror();
    const std::string symbol = reason.substr(reason.rfind(' ') + 1);
    throw Error(fmt::format("The problem {} cannot be loaded: {}", display_path(file),
                            replace_all(reason, symbol, demangle(symbol))));
  }
  const auto registry =
      reinterpret_cast<std::vector<Problem>* (*)()>(dlsym(handle, "pmpp_problems"));
  const std::vector<Problem>& problems = *registry();
  if (problems.size() != 1 || problems[0].name != file.stem()) {
    throw Error(fmt::format("{} must register one problem, and call it \"{}\".", display_path(file),
                            file.stem().string()),
                "It does so in its last lines, with a RegisteredProblem.");
  }
  return {problems.data(), library.parent_path().filename()};
}

}  // namespace

const Problem& load_problem(const fs::path& file) {
  const std::lock_guard lock(loading);
  Loaded& known = loaded[file];
  try {
    if (known.problem == nullptr && !known.failure) known = build_and_open(file);
  } catch (const Error& error) {
    known.failure = error;
  }
  if (known.failure) throw Error(*known.failure);
  return *known.problem;
}

std::string build_name(const Problem& problem) {
  const std::lock_guard lock(loading);
  for (const auto& [file, known] : loaded) {
    if (known.problem == &problem) return known.build;
  }
  return {};
}

}  // namespace pmpp
