# What tests/corpus cannot show with whole programs: an exercise's arguments, and damaged DWARF.
pmpp_tests(memory-checks pmpp_simulator_core pmpp_grader)
target_compile_definitions(memory-checks-tests PRIVATE
  KERNELS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu")
