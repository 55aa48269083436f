# The simulated device, as a library that tests can link.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     ptx/*.cpp memory/*.cpp device/*.cpp instructions/*.cpp observers/*.cpp)
add_library(pmpp_simulator_core STATIC ${core_sources})
target_link_libraries(pmpp_simulator_core PUBLIC pmpp_common PRIVATE pmpp::dw)
# Registers are raw bytes viewed as many types, and PTX says exactly where rounding happens.
target_compile_options(pmpp_simulator_core PRIVATE
  -ftree-vectorize -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)

# The device behind a CUDA runtime, which students' programs load in place of NVIDIA's.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
if(runtime_sources)
  add_library(pmpp-simulator SHARED ${runtime_sources})
  target_link_libraries(pmpp-simulator PRIVATE pmpp_simulator_core)
  pmpp_place(pmpp-simulator lib/pmpp)
endif()
