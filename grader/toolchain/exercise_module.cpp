#include "grader/toolchain/exercise_module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grader/support/paths.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/diagnostics.hpp"
#include "grader/toolchain/libraries.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

using Flags = std::vector<std::string>;

constexpr const char* wrapper_name = "module.cu";
constexpr const char* library_name = "module.so";
constexpr int simulated_capability = 80;

// Whatever follows the student's file uses only reserved names, which their macros cannot change.
// Naming `solve` in a call makes nvcc refuse one that is a kernel or a device function.
constexpr const char* wrapper_text = R"(#include <typeinfo>
typedef void (*__pmpp_wanted)({types});
static inline __pmpp_wanted __pmpp_pick(__pmpp_wanted f, int) {{ return f; }}
template <class R, class... A> static auto __pmpp_pick(R (*f)(A...), long) {{ return f; }}
template <class T> T __pmpp_some();
template <class F> static void __pmpp_invoke(F f, void** a) {{ ((__pmpp_wanted)(void*)f)({arguments}); }}
#include "{file}"
template <class __R, class... __A> static void __pmpp_on_host(__R (*)(__A...)) {{
  if (0) solve(__pmpp_some<__A>()...);
}}
extern "C" const char* __pmpp_signature() {{
  __pmpp_on_host(__pmpp_pick(solve, 0));
  return typeid(__pmpp_pick(solve, 0)).name();
}}
extern "C" void __pmpp_call(void** __a) {{ __pmpp_invoke(__pmpp_pick(solve, 0), __a); }}
)";

Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

// They let a finding name the line of a CUDA call. Builds with the same ones share their preludes.
constexpr const char* host_flags = "-Xcompiler=-fPIC,-g1,-fno-optimize-sibling-calls";

// -Bsymbolic binds the file's own names to its own definitions, as they would be in a program.
Flags shared_object_flags(const std::string& source) {
  return {source,
          "-o",
          library_name,
          "-O3",
          "-lineinfo",
          "-shared",
          "-cudart=none",
          "-cudadevrt=none",
          "--no-device-link",
          host_flags,
          "-Xlinker=-Bsymbolic"};
}

Recipe wrapper_recipe(const ModuleRequest& request, Flags& include_flags) {
  Flags arguments;
  for (const std::string& type : request.parameter_types) {
    arguments.push_back(fmt::format("*({}*)a[{}]", type, arguments.size()));
  }
  Recipe recipe{.outputs = {library_name}, .has_plain_prelude = true};
  recipe.files[wrapper_name] = fmt::format(fmt::runtime(wrapper_text),
                                           fmt::arg("types", join(request.parameter_types, ", ")),
                                           fmt::arg("arguments", join(arguments, ", ")),
                                           fmt::arg("file", request.source.name_in_build()));
  include_flags = request.source.add_to(recipe);
  return recipe;
}

// ptxas runs for the limits that it enforces and the registers that it counts.
Flags examinable_flags(const Toolkit& toolkit, int capability) {
  return shared_object_flags(wrapper_name) +
         Flags{toolkit.code_for(capability), "--keep", "-Xptxas=-v"};
}

Flags ptx_flags(const char* detail, const char* output) {
  return {wrapper_name, detail, "-ptx", "-arch=compute_80", "-o", output};
}

// The kernels and variables that the host's side registers, by name.
std::vector<std::string> symbols_in(const fs::path& ptx) {
  std::vector<std::string> lines;
  const std::string text = read_file(ptx);
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('.') &&
        (contains(line, ".entry ") || contains(line, ".global ") || contains(line, ".const "))) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

bool is_in_wrapper(const Finding& finding) {
  return finding.where.file == wrapper_name;
}

}  // namespace

fs::path ExerciseModule::library() const {
  return build.folder / library_name;
}

ExerciseModule build_for_gpu(const ModuleRequest& request, int capability) {
  Flags includes;
  Recipe recipe = wrapper_recipe(request, includes);
  const LibraryFlags libraries = add_libraries(recipe, request.toolkit, request.libraries, false);
  recipe.commands = {shared_object_flags(wrapper_name) + includes + libraries.compile +
                     libraries.link + Flags{request.toolkit.code_for(capability), "-Xptxas=-v"}};
  if (!request.optimise_machine_code) recipe.commands.front().emplace_back("-Xptxas=-O0");
  if (!request.idle_functions.empty())
    recipe.files[wrapper_name] += "extern \"C\" long __pmpp_idle() { return 0; }\n";
  // --wrap leaves alone what the file itself defines under such a name.
  for (const std::string& name : request.idle_functions)
    recipe.commands.front().push_back(
        fmt::format("-Xlinker=--wrap={0},--defsym=__wrap_{0}=__pmpp_idle", name));
  // Kernels call into NVSHMEM's own device code, and nvcc links that only if there is a runtime.
  // The worker's definitions still come before the runtime's.
  if (std::ranges::count(request.libraries, "nvshmem") > 0) {
    Flags& command = recipe.commands.front();
    *std::ranges::find(command, "--no-device-link") = "-rdc=true";
    *std::ranges::find(command, "-cudart=none") = "-cudart=shared";
  }
  return {build(request.toolkit, recipe)};
}

ExerciseModule build_without_library(ModuleRequest request, int capability,
                                     const ExerciseModule& built) {
  const auto is_library_function = [&](std::string_view name) {
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    };
    return std::ranges::all_of(name, is_plain) &&
           std::ranges::any_of(request.libraries, [&](const std::string& library) {
             return name.starts_with(library);
           });
  };
  // A shared object holds the name of each function that it calls, between zeros.
  const std::string image = read_file(built.library());
  for (const std::string_view name : split(image, '\0')) {
    if (is_library_function(name)) request.idle_functions.emplace(name);
  }
  return build_for_gpu(request, capability);
}

ExerciseModule build_for_simulator(const ModuleRequest& request) {
  Flags includes;
  Recipe recipe = wrapper_recipe(request, includes);
  includes = includes + add_libraries(recipe, request.toolkit, request.libraries, true).compile;
  recipe.commands = {examinable_flags(request.toolkit, simulated_capability) + includes};
  recipe.outputs.emplace_back("module.ptx");
  const Recipe optimised_only = recipe;

  // With -G, Thrust takes over ten seconds to compile.
  if (!contains(request.source.text(), "thrust/")) {
    recipe.commands.push_back(includes + ptx_flags("-G", "debug.ptx"));
    recipe.outputs.emplace_back("debug.ptx");
  }
  Build built = build(request.toolkit, recipe);
  // Some right code needs the optimiser, such as an asm operand that must fold to a constant.
  if (built.failed_command == 1) built = build(request.toolkit, recipe = optimised_only);
  const fs::path debug_ptx = recipe.commands.size() > 1 ? built.folder / "debug.ptx" : "";
  return {built, {built.folder / "module.ptx", debug_ptx}};
}

// CUB and Thrust put the architecture into their kernels' names.
bool suits_joint_build(const ModuleRequest& request) {
  const auto is_mentioned = [&](const char* text) { return contains(request.source.text(), text); };
  return request.libraries.empty() &&
         std::ranges::none_of(std::array{"cub/", "thrust/", "__CUDA_ARCH_LIST__"}, is_mentioned);
}

JointModules build_for_both(const ModuleRequest& request, int capability) {
  Flags includes;
  Recipe recipe = wrapper_recipe(request, includes);
  recipe.commands = {examinable_flags(request.toolkit, capability) + includes,
                     ptx_flags("-lineinfo", "simulated.ptx") + Flags{"-O3", host_flags} + includes,
                     ptx_flags("-G", "debug.ptx") + includes};
  recipe.outputs.insert(recipe.outputs.end(), {"module.ptx", "simulated.ptx", "debug.ptx"});
  const Build built = build(request.toolkit, recipe);
  const bool fails_only_for_simulator = built.failed_command > 0;
  if (fails_only_for_simulator) return {build_for_gpu(request, capability)};
  const SimulatedModule ptx{built.folder / "simulated.ptx", built.folder / "debug.ptx"};
  if (!built.succeeded || symbols_in(ptx.ptx) != symbols_in(built.folder / "module.ptx"))
    return {{built}};
  return {{built}, ExerciseModule{built, ptx}};
}

std::string module_flags(const Toolkit& toolkit, int capability) {
  return join(shared_object_flags(wrapper_name) +
                  Flags{toolkit.code_for(capability > 0 ? capability : simulated_capability)},
              " ");
}

std::vector<Finding> explain_build_failure(const ModuleRequest& request, const Build& failed) {
  build_support_kernels(request.toolkit, simulated_capability);
  std::vector<Finding> findings = read_diagnostics(failed, {request.source});
  const auto in_own_file = [](const Finding& finding) { return !finding.where.text.empty(); };
  if (std::ranges::none_of(findings, in_own_file)) {
    if (const auto fault = recognise_setup_fault(failed.log)) throw Error(*fault);
    if (contains(failed.log, "signal 9") || contains(failed.log, "Killed")) {
      throw Error("The system killed the compiler, most likely for want of memory.",
                  "Close other programs and try again.");
    }
    if (const std::string_view library = between(failed.log, "cannot find -l", ":");
        !library.empty()) {
      throw Error(fmt::format("This exercise needs lib{}, which this toolkit lacks.", library),
                  "Install it beside your CUDA toolkit.");
    }
  }
  if (contains(failed.log, "identifier \"nccl") &&
      std::ranges::count(request.libraries, "nccl") > 0)
    find_library(request.toolkit, "nccl");  // without it, the header has only the simulator's calls
  if (std::ranges::none_of(findings, is_in_wrapper)) return findings;

  // A missing brace shows up in what follows the file, so ask what is wrong with the file alone.
  Recipe alone{.outputs = {"alone.o"}};
  alone.commands = {
      request.source.add_to(alone) +
      add_libraries(alone, request.toolkit, request.libraries, true).compile +
      Flags{"-x=cu", "-c", request.source.name_in_build(), "-arch=compute_80", "-o", "alone.o"}};
  const Build own = build(request.toolkit, alone);
  return own.succeeded ? std::vector<Finding>{} : read_diagnostics(own, {request.source});
}

fs::path build_support_kernels(const Toolkit& toolkit, int capability) {
  const std::string name = "support.cu";
  const Build built =
      build(toolkit, {.files = {{name, read_file(share_folder() / "grader/worker" / name)}},
                      .commands = {shared_object_flags(name) + Flags{toolkit.code_for(capability)}},
                      .outputs = {library_name},
                      .has_plain_prelude = true});
  if (!built.succeeded) throw explain_setup_failure(built.log);
  return built.folder / library_name;
}

}  // namespace pmpp
