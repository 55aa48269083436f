#include "grader/study/editor_settings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "grader/findings/json.hpp"
#include "grader/support/paths.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace pmpp::study {
namespace {

using Json = nlohmann::json;

constexpr const char* prelude_name = ".pmpp/editor.cuh";

// Asked of nvcc, since conda's headers lie elsewhere than NVIDIA's installer puts them.
std::vector<std::string> include_folders(const Toolkit& toolkit) {
  Command command{toolkit.arguments};
  command.arguments.insert(command.arguments.end(), {"--dryrun", "-E", "-x", "cu", "/dev/null"});
  const std::string plan = run_command(command, 60).output;
  const fs::path own = fs::path(between(plan, "INCLUDES=\"-I", "\"")).lexically_normal();
  std::vector<std::string> folders;
  for (const fs::path& folder : {own, own / "cccl"}) {
    if (folder.is_absolute() && fs::exists(folder)) folders.push_back(folder);
  }
  return folders;
}

// Clang's own CUDA headers work only with toolkits older than itself, so it gets the toolkit's
// declarations, as nvcc does.
std::string clangd_settings(const Workspace& workspace, const Toolkit& toolkit,
                            const std::vector<std::string>& folders) {
  std::vector<std::string> flags{"-xcuda",
                                 "-std=c++17",
                                 "--cuda-gpu-arch=sm_80",
                                 "--cuda-host-only",
                                 "-nocudainc",
                                 "-nocudalib",
                                 "-Xclang",
                                 "-fcuda-allow-variadic-functions",
                                 "-ferror-limit=0",
                                 "-Wno-unknown-cuda-version",
                                 fmt::format("-D__CUDACC_VER_MAJOR__={}", toolkit.major),
                                 fmt::format("-D__CUDACC_VER_MINOR__={}", toolkit.minor),
                                 "-include" + (workspace.root / prelude_name).string()};
  for (const std::string& folder : folders) flags.push_back("-isystem" + folder);
  // JSON's strings are YAML too.
  std::string text =
      "# Written by `pmpp init`, for this machine.\n"
      "If:\n  PathMatch: .*\\.cuh?\nCompileFlags:\n  Add:\n";
  for (const std::string& flag : flags) text += fmt::format("    - {}\n", dump(flag));
  return text;
}

}  // namespace

std::map<std::string, std::string> editor_settings(const Workspace& workspace, const Warn& warn) {
  Toolkit toolkit;
  try {
    toolkit = find_toolkit();
  } catch (const Error& error) {
    warn(Error(error.what(), error.remedy() + " Then run `pmpp init` again, for the editor."));
    return {};
  }
  const std::vector<std::string> folders = include_folders(toolkit);
  const Json settings{{"files.associations", {{"*.cu", "cuda-cpp"}, {"*.cuh", "cuda-cpp"}}},
                      {"C_Cpp.default.compilerPath", toolkit.nvcc.string()},
                      {"C_Cpp.default.includePath", folders},
                      {"C_Cpp.default.cppStandard", "c++17"},
                      {"clangd.arguments", Json::array({"--header-insertion=never"})}};
  const Json extensions{
      {"recommendations", Json::array({"llvm-vs-code-extensions.vscode-clangd"})}};
  return {{".clangd", clangd_settings(workspace, toolkit, folders)},
          {prelude_name, read_file(share_folder() / "grader/study/templates/editor.cuh")},
          {".vscode/settings.json", dump(settings, 2) + '\n'},
          {".vscode/extensions.json", dump(extensions, 2) + '\n'}};
}

}  // namespace pmpp::study
