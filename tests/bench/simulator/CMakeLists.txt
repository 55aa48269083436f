# `cmake --build build --target bench-simulator` builds and runs it. It needs nvcc on PATH.
add_executable(simulator-bench main.cpp)
target_link_libraries(simulator-bench PRIVATE pmpp_simulator_core)
add_custom_target(bench-simulator
  COMMAND nvcc -ptx -arch=compute_80 -lineinfo ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx
  COMMAND simulator-bench kernels.ptx
  USES_TERMINAL)
