pmpp_shell_tests(authoring "gradescope;new;package;submit" "PMPP_BUILD=${PROJECT_BINARY_DIR}")
