#include "grader/toolchain/simulator_layer.hpp"

#include <fmt/core.h>
#include <gelf.h>

#include <set>

#include "grader/support/paths.hpp"
#include "grader/toolchain/build.hpp"
#include "grader/toolchain/setup_faults.hpp"

namespace pmpp {
namespace {

// A weak definition of every function of the real runtime, so that any program links. Those that
// the layer does not replace report themselves as unsupported when they are called.
std::string stand_ins_for(const fs::path& runtime) {
  std::string source = "int pmpp_missing_function(const char* name);\n";
  if (!fs::exists(runtime)) return source;
  std::string image = read_file(runtime);
  elf_version(EV_CURRENT);
  Elf* file = elf_memory(image.data(), image.size());
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol) != nullptr; ++i) {
      if (symbol.st_shndx == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      source += fmt::format(
          R"(extern "C" [[gnu::weak]] int {0}() {{ return pmpp_missing_function("{0}"); }})"
          "\n",
          elf_strptr(file, header.sh_link, symbol.st_name));
    }
  }
  elf_end(file);
  return source;
}

}  // namespace

fs::path build_simulator_layer(const Toolkit& toolkit) {
  const std::string folder = "grader/simulator/abi";
  std::set<std::string> sources;
  for (const fs::directory_entry& entry : fs::directory_iterator(share_folder() / folder)) {
    if (entry.path().extension() == ".cpp") sources.insert(entry.path().filename());
  }
  // One translation unit, so that CUDA's headers are read once.
  std::string whole;
  for (const std::string& name : sources)
    whole.append("#include \"" + folder).append("/" + name + "\"\n");

  const std::string library = "libpmpp-cudart.so";
  const Build layer = build(
      toolkit, {.files = {{"layer.cpp", whole}, {"rest.cpp", stand_ins_for(toolkit.runtime)}},
                .links = {{"share", share_folder()}},
                .commands = {{"-c", "-std=c++20", "-Xcompiler=-fPIC", "-Ishare", "layer.cpp"},
                             {"-c", "-Xcompiler=-fPIC", "rest.cpp"}},
                .outputs = {library},
                // Calls within the layer must not come back through the worker's interposers.
                .final_command = {"-shared", "-cudart=none", "-cudadevrt=none", "--no-device-link",
                                  "-Xlinker=-Bsymbolic", "layer.o", "rest.o", "-o", library}});
  if (!layer.succeeded) throw explain_setup_failure(layer.log);
  return layer.folder / library;
}

fs::path simulator_library() {
  return private_folder() / "libpmpp-simulator.so";
}

}  // namespace pmpp
