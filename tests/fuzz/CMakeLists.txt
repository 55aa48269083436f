# Only Clang has libFuzzer. docs/simulator.md says how to run it.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(ptx-fuzzer ptx_fuzzer.cpp)
  target_link_options(ptx-fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(ptx-fuzzer OBJECT ptx_fuzzer.cpp)  # so that it keeps compiling
endif()
target_link_libraries(ptx-fuzzer PRIVATE pmpp_simulator_core)
