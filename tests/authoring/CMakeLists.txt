pmpp_shell_tests(authoring "new" "PMPP_BUILD=${PROJECT_BINARY_DIR}")
