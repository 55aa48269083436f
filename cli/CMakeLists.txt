# The command line.
pmpp_sources(cli_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(pmpp ${cli_sources})
target_link_libraries(pmpp PRIVATE pmpp_grader CLI11::CLI11)

pmpp_place(pmpp bin)
add_dependencies(pmpp pmpp-simulator)
