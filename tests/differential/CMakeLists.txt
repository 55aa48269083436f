pmpp_tests(differential pmpp_simulator_core)

set(pmpp ${PROJECT_BINARY_DIR}/bin/pmpp)
file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
foreach(program IN LISTS programs)
  get_filename_component(name ${program} NAME_WE)
  add_test(NAME "differential: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare ${pmpp} ${name})
endforeach()
add_test(NAME "differential: refusals" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/refusals ${pmpp})
