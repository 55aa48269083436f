pmpp_tests(runtime)
add_dependencies(runtime-tests pmpp)
set_source_files_properties(running.cpp PROPERTIES COMPILE_DEFINITIONS
  "PMPP_PROGRAM=\"${PROJECT_BINARY_DIR}/bin/pmpp\";RUNTIME_TESTS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
