pmpp_shell_tests(study "commands;laptop;report;storage;surroundings;watch"
                 "PMPP_BUILD=${PROJECT_BINARY_DIR}")
