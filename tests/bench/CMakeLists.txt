add_subdirectory(simulator)
pmpp_shell_tests(bench pages "PMPP_BUILD=${PROJECT_BINARY_DIR}")
