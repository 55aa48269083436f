#include "grader/toolchain/prelude_cache.hpp"

#include <fmt/core.h>

#include <mutex>

#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/build_cache.hpp"
#include "grader/toolchain/make_rules.hpp"

namespace pmpp {
namespace {

constexpr const char* code_name = "code.ii";
constexpr const char* macros_name = "macros.h";
constexpr const char* launch_name = "launch-code.ii";
constexpr const char* rules_name = "0.d";
constexpr double limit_seconds = 60;

// The launch code that nvcc appends to the host's side begins so.
constexpr const char* launch_source =
    "#undef __CUDACC__\n#define __CUDA_INTERNAL_COMPILATION__\n"
    "#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__\n"
    "#include \"crt/host_runtime.h\"\n";

// Leaves out the preprocessor's own definitions.
std::string_view from_header(std::string_view text, const std::string& name) {
  const std::size_t entry = text.find(name + "\" 1");
  if (entry == std::string_view::npos) return {};
  return text.substr(text.rfind('\n', entry) + 1);
}

// With -dD, the definitions stand between the code's lines. Each is given its place again, and
// whether that is in a system header, since the expansions inherit both.
bool part_code_from_macros(const fs::path& folder) {
  const std::string file = read_file(folder / "whole.ii");
  const std::string_view whole = from_header(file, "cuda_runtime.h");
  const std::size_t end = whole.rfind("\n# 1 \"empty.cu\"");
  if (end == std::string_view::npos) return false;
  std::string code;
  std::string macros;
  std::string place;
  std::uint64_t number = 0;
  std::uint64_t number_in_macros = 0;
  for (const std::string_view line : split(whole.substr(0, end), '\n')) {
    const bool is_macro = line.starts_with("#define ") || line.starts_with("#undef ");
    if (!is_macro) code += line;
    code += '\n';
    ++number;
    if (line.starts_with("# ")) {
      const std::size_t name = line.find('"');
      place = line.substr(name, line.rfind('"') + 1 - name);
      place += line.ends_with(" 3 4") ? " 3 4" : line.ends_with(" 3") ? " 3" : "";
      number = leading_number(line.substr(2)) - 1;
      number_in_macros = 0;
    }
    if (!is_macro) continue;
    if (number != number_in_macros) macros += fmt::format("# {} {}\n", number, place);
    macros.append(line) += '\n';
    number_in_macros = number + 1;
  }
  write_file(folder / code_name, code);
  write_file(folder / macros_name, macros);
  write_file(folder / launch_name, from_header(read_file(folder / "launch.ii"), "host_runtime.h"));
  return true;
}

}  // namespace

Build preprocess_prelude(const Toolkit& toolkit, const std::string& preprocessor,
                         const std::vector<std::string>& environment) {
  const std::string steps =
      fmt::format("{} empty.cu -o whole.ii -dD -MD -MF gcc.d && {} launch.cu -o launch.ii -dD",
                  preprocessor, replace_all(preprocessor, prelude_flag, ""));
  const Recipe recipe{.files = {{"empty.cu", ""}, {"launch.cu", launch_source}},
                      .commands = {{"/bin/sh", "-c", steps}},
                      .outputs = {code_name, macros_name, launch_name, rules_name}};
  return build_once(toolkit, recipe, [&](const fs::path& folder) {
    const Finished run = run_command({recipe.commands.front(), folder, environment}, limit_seconds);
    std::optional<std::string> rules;
    if (run.status.succeeded() && run.output.empty()) rules = rules_from_gcc(folder, "gcc.d");
    if (rules) write_file(folder / rules_name, replace_all(*rules, "\nempty.cu\n", "\n"));
    return Build{.succeeded = rules && part_code_from_macros(folder)};
  });
}

fs::path prelude_macros(const Build& preprocessed) {
  return preprocessed.folder / macros_name;
}

std::string launch_code(const Build& preprocessed) {
  return read_file(preprocessed.folder / launch_name);
}

fs::path prelude_rules(const Build& preprocessed) {
  return preprocessed.folder / rules_name;
}

// A class's files all have the same few preludes.
std::shared_ptr<const Prelude> load_prelude(const Build& preprocessed) {
  static std::mutex mutex;
  static std::map<fs::path, std::shared_ptr<const Prelude>> loaded;
  std::unique_lock lock(mutex);
  if (loaded.contains(preprocessed.folder)) return loaded.at(preprocessed.folder);
  lock.unlock();
  auto prelude = std::make_shared<const Prelude>(read_file(preprocessed.folder / code_name));
  lock.lock();
  return loaded[preprocessed.folder] = std::move(prelude);
}

}  // namespace pmpp
