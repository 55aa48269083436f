pmpp_tests(counts pmpp_grader pmpp_problems pmpp_simulator_core OpenMP::OpenMP_CXX)
add_dependencies(counts-tests product)
target_compile_definitions(counts-tests PRIVATE PMPP_COUNTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
                                                PMPP_PROGRAM="$<TARGET_FILE:pmpp>")
