pmpp_sources(cli_sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(pmpp ${cli_sources})
pmpp_join_by_folder(pmpp)
target_link_libraries(pmpp PRIVATE pmpp_grader pmpp_problems CLI11::CLI11)
# Commands only parse and print, and CLI11 takes twice as long to compile with optimisation.
target_compile_options(pmpp PRIVATE -O0)
# Of several copies of a template the linker keeps the first, so the optimised ones go first.
target_link_options(pmpp PRIVATE LINKER:--whole-archive $<TARGET_FILE:pmpp_parts>
  $<TARGET_FILE:pmpp_common> $<TARGET_FILE:pmpp_grader> LINKER:--no-whole-archive)

pmpp_place(pmpp bin)
add_dependencies(pmpp pmpp-sandbox pmpp-loopback pmpp-simulator pmpp-worker)
pmpp_share(course.json data exercises peers solutions)
pmpp_share(cli/completion cli/manual.roff)

set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/pmpp.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(OUTPUT ${man_page} COMMAND pmpp manual > ${man_page} DEPENDS pmpp manual.roff)
add_custom_target(man-page ALL DEPENDS ${man_page})
add_dependencies(product man-page)
install(FILES ${man_page} DESTINATION share/man/man1)
