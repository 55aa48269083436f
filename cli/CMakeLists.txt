pmpp_sources(cli_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(pmpp ${cli_sources})
target_link_libraries(pmpp PRIVATE pmpp_grader pmpp_problems CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS PMPP_VERSION="${PROJECT_VERSION}")
# Commands only parse and print, and CLI11 takes twice as long to compile with optimisation.
target_compile_options(pmpp PRIVATE -O0)

pmpp_place(pmpp bin)
add_dependencies(pmpp pmpp-simulator pmpp-worker)
pmpp_share(course.json data exercises peers solutions)
