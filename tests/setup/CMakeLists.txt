pmpp_shell_tests(setup "launcher;installing"
                 "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
