#include "grader/run/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "grader/support/error.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/diagnostics.hpp"
#include "grader/toolchain/simulator_layer.hpp"

namespace pmpp {
namespace {

using Flags = std::vector<std::string>;

constexpr const char* executable_name = "program";

Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_cuda(const fs::path& source) {
  return source.extension() == ".cu";
}

std::string include_link(std::size_t number) {
  return fmt::format("include{}", number);
}

// CUDA files come first, so that the runtime is up before any other file's constructors run.
std::vector<StudentSource> read_sources(std::vector<fs::path> paths) {
  std::ranges::stable_partition(paths, is_cuda);
  std::vector<StudentSource> sources;
  for (const fs::path& path : paths) {
    if (!contains(" .cu .cpp .cc .cxx .c ", ' ' + path.extension().string() + ' ')) {
      throw UsageError(fmt::format("{} is not a .cu, .cpp, .cc, .cxx or .c file", path.string()),
                       "Put the program's own arguments after --, as in: pmpp run add.cu -- 1000");
    }
    sources.emplace_back(path, static_cast<int>(sources.size()));
  }
  return sources;
}

// The host compiler reads these from a file, which keeps them away from nvcc's shell.
std::string response_file(const std::vector<std::string>& definitions) {
  std::string text;
  for (const std::string& definition : definitions) {
    if (std::isalpha(static_cast<unsigned char>(definition[0])) == 0 && definition[0] != '_') {
      throw UsageError(fmt::format("-D needs NAME or NAME=VALUE, not \"{}\"", definition));
    }
    text += "-D";
    for (const char letter : definition) text += {'\\', letter};
    text += '\n';
  }
  return text;
}

// Such as cuInit or cublasCreate_v2. A C++ function's name would have its parameters.
bool is_from_nvidia_library(std::string_view name) {
  const std::string prefix(name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ")));
  return !contains(name, "(") &&
         contains(" cu cublas cudnn cufft curand cusolver cusparse nccl nvrtc ",
                  ' ' + prefix + ' ');
}

std::vector<Finding> link_errors(const Build& build) {
  std::vector<Finding> errors;
  for (const std::string_view line : split(build.log, '\n')) {
    const std::string_view missing = between(line, "undefined reference to `", "'");
    const std::string_view repeated = between(line, "multiple definition of `", "'");
    Finding error{.kind = "compile", .cause = "link-error"};
    if (!repeated.empty()) {
      error.message = fmt::format("{} is defined in more than one file.", repeated);
    } else if (missing == "main") {
      error.message = "The program has no main function.";
      error.advice = "An exercise has none: use `pmpp check` for it.";
    } else if (is_from_nvidia_library(missing)) {
      error = {
          .kind = "unsupported",
          .cause = "library",
          .message = fmt::format(
              "{} is in one of NVIDIA's compiled libraries, which `pmpp run` does not provide.",
              missing)};
      return {error};
    } else if (!missing.empty()) {
      error.message = fmt::format("{} is used, but none of the files defines it.", missing);
      error.advice = "Name all of the program's files on the command line.";
    }
    const bool is_new = std::ranges::count(errors, error.message, &Finding::message) == 0;
    if (!error.message.empty() && is_new) errors.push_back(std::move(error));
  }
  return errors;
}

}  // namespace

Program::Program(const Toolkit& toolkit, const ProgramFiles& files, std::optional<int> capability)
    : sources_(read_sources(files.sources)), include_folders_(files.include_folders) {
  Recipe recipe{.outputs = {executable_name}};
  const bool links_device_code = std::ranges::count_if(files.sources, is_cuda) > 1;
  Flags target{capability ? toolkit.code_for(*capability) : "-arch=sm_80"};
  // The simulator needs no machine code, but only ptxas enforces some of the limits of a GPU.
  if (!capability) target.emplace_back("-Xptxas=-O0");
  if (links_device_code) target.emplace_back("-rdc=true");
  const Flags options = target + add_options(recipe, files);
  recipe.final_command = target + Flags{"-o", executable_name};

  std::vector<Flags> debug_commands;
  for (const StudentSource& source : sources_) {
    const Flags common = options + source.add_to(recipe) + Flags{source.name_in_build()};
    const std::string folder = fmt::format("made{}", &source - sources_.data());
    const std::string object = folder + "/host.o";
    recipe.files[folder + "/.folder"] = "";
    recipe.final_command.push_back(object);
    if (capability) {
      recipe.commands.push_back(common + Flags{"-c", "-O3", "-lineinfo", "-o", object});
      continue;
    }
    recipe.commands.push_back(common + Flags{"-c", "-Xcompiler=-g1", "-lineinfo", "--keep",
                                             "--keep-dir", folder, "-o", object});
    if (!is_cuda(source.path())) continue;
    const fs::path ptx = fs::path(source.name_in_build()).filename().replace_extension(".ptx");
    SimulatedModule& made = modules_.emplace_back(SimulatedModule{folder / ptx});
    recipe.outputs.push_back(made.ptx);
    // With -G, Thrust takes over ten seconds to compile.
    if (contains(source.text(), "thrust/")) continue;
    made.debug_ptx = folder + "/G.debug";
    debug_commands.push_back(common + Flags{"-ptx", "-G", "-o", made.debug_ptx});
  }
  if (!links_device_code) recipe.final_command.emplace_back("--no-device-link");
  if (!capability) add_simulator_libraries(recipe, toolkit);
  build_with(toolkit, recipe, debug_commands);
}

// Some right code needs the optimiser, so a program is built without -G if only that fails.
void Program::build_with(const Toolkit& toolkit, const Recipe& recipe,
                         const std::vector<Flags>& debug_commands) {
  Recipe both = recipe;
  for (const Flags& command : debug_commands) {
    both.commands.push_back(command);
    both.outputs.push_back(command.back());
  }
  build_ = pmpp::build(toolkit, both);
  const int first_debug_command = static_cast<int>(recipe.commands.size());
  if (build_.failed_command < first_debug_command ||
      std::cmp_greater_equal(build_.failed_command, both.commands.size()))
    return;
  for (SimulatedModule& made : modules_) made.debug_ptx.clear();
  build_ = pmpp::build(toolkit, recipe);
}

std::vector<std::string> Program::add_options(Recipe& recipe, const ProgramFiles& files) const {
  recipe.has_plain_prelude = files.definitions.empty() && include_folders_.empty();
  if (recipe.has_plain_prelude) return {};
  recipe.files["definitions"] = response_file(files.definitions);
  Flags flags{"-Xcompiler=@definitions"};
  for (std::size_t i = 0; i < include_folders_.size(); ++i) {
    if (!fs::is_directory(include_folders_[i])) {
      throw UsageError(fmt::format("-I {}: there is no such folder", include_folders_[i].string()));
    }
    recipe.links[include_link(i)] = fs::absolute(include_folders_[i]);
    flags.push_back("-I" + include_link(i));
  }
  return flags;
}

void Program::add_simulator_libraries(Recipe& recipe, const Toolkit& toolkit) {
  Flags& link = recipe.final_command;
  // With -cudart=none nvcc would not link device code, so it finds an empty libcudart instead.
  recipe.files["libcudart.so"] = "/* a linker script that adds nothing */\n";
  link = link + Flags{"-cudart=shared", "-L.", "-Xlinker=--no-as-needed,--allow-shlib-undefined"};
  for (const fs::path& library : {build_simulator_layer(toolkit), simulator_library()}) {
    const std::string folder = fmt::format("library{}", library_folders_.size());
    recipe.links[folder] = library.parent_path();
    link = link + Flags{"-L" + folder, "-l" + library.stem().string().substr(3)};
    library_folders_.push_back(library.parent_path());
  }
}

fs::path Program::executable() const {
  return build_.folder / executable_name;
}

std::vector<Finding> Program::diagnostics() const {
  if (std::vector<Finding> errors = link_errors(build_); !errors.empty()) return errors;
  std::vector<Finding> findings = read_diagnostics(build_, sources_);
  for (Finding& finding : findings) locate(finding);
  return findings;
}

SimulationSettings Program::settings() const {
  SimulationSettings settings;
  for (const SimulatedModule& files : modules_) {
    settings.modules.push_back({build_.folder / files.ptx,
                                files.debug_ptx.empty() ? "" : build_.folder / files.debug_ptx});
  }
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    for (const char* name : {"student", "headers"})
      settings.student_folders.push_back(build_.built_in / fmt::format("{}{}", name, i));
  }
  for (std::size_t i = 0; i < include_folders_.size(); ++i) {
    settings.student_folders.push_back(build_.built_in / include_link(i));
  }
  return settings;
}

void Program::locate(SourceLine& where) const {
  for (const StudentSource& source : sources_) {
    if (source.locate(where, build_.built_in)) return;
  }
  const std::string file = build_.built_in / where.file;
  for (std::size_t i = 0; i < include_folders_.size(); ++i) {
    const std::string link = build_.built_in / include_link(i) / "";
    if (!file.starts_with(link)) continue;
    const StudentSource header(include_folders_[i] / file.substr(link.size()));
    where.file = header.name_in_build();
    header.locate(where, build_.built_in);
  }
}

void Program::locate(Finding& finding) const {
  locate(finding.where);
  for (RelatedLine& related : finding.related) locate(related.where);
}

}  // namespace pmpp
