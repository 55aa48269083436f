pmpp_shell_tests(grade "class;gradebooks;intake;replacing;sandbox;scoring" "PMPP_BUILD=${PROJECT_BINARY_DIR}")
