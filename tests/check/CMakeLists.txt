# The commands, through the real binary.
pmpp_tests(check pmpp_grader)
target_compile_definitions(check-tests PRIVATE
  PMPP_PROGRAM="${PROJECT_BINARY_DIR}/bin/pmpp" PMPP_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(check-tests pmpp)
