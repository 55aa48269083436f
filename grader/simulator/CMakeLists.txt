# The simulated device, as a library that tests can link.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     ptx/*.cpp memory/*.cpp device/*.cpp instructions/*.cpp observers/*.cpp)
add_library(pmpp_simulator_core STATIC ${core_sources})
pmpp_join_by_folder(pmpp_simulator_core)
# Each kind of number has its own `add` and `multiply`. And joined, the hot loops would take in
# their slow paths.
pmpp_sources(separate_sources instructions device/execute)
set_source_files_properties(${separate_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pmpp_precompile(pmpp_simulator_core <algorithm> <cmath> <filesystem> <functional> <map> <memory>
                <optional> <span> <string> <unordered_map> <vector> <fmt/core.h>)
target_link_libraries(pmpp_simulator_core PUBLIC pmpp_common PRIVATE pmpp::dw)
# Registers are raw bytes viewed as many types, and PTX says exactly where rounding happens.
target_compile_options(pmpp_simulator_core PRIVATE
  -ftree-vectorize -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)

# The device behind a CUDA runtime, which students' programs load in place of NVIDIA's.
pmpp_sources(runtime_sources runtime)
add_library(pmpp-simulator SHARED ${runtime_sources})
target_link_libraries(pmpp-simulator PRIVATE pmpp_simulator_core pmpp::dw ${CMAKE_DL_LIBS})
# Little time is spent here, so build it quickly instead of well.
target_compile_options(pmpp-simulator PRIVATE -Og)
pmpp_join_by_folder(pmpp-simulator)
pmpp_place(pmpp-simulator lib/pmpp)
pmpp_share(grader/simulator/abi)
