pmpp_tests(simulator pmpp_simulator_core)
target_compile_definitions(simulator-tests PRIVATE
  PMPP_FUZZ_SEED="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds/everything.ptx")

# Each program checks itself, and no check of pmpp's may accuse it. -G code is normally only
# rehearsed, so a second run puts it in the optimised build's place.
function(simulator_program name flags)
  add_test(NAME "simulator: ${name}.cu ${flags}"
           COMMAND ${CMAKE_COMMAND} -E env "NVCC_APPEND_FLAGS=$ENV{NVCC_APPEND_FLAGS} ${flags}"
                   ${PROJECT_BINARY_DIR}/bin/pmpp run --device sim
                   ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.cu)
  set_tests_properties("simulator: ${name}.cu ${flags}" PROPERTIES TIMEOUT 900)
endfunction()

foreach(name constants control groups libraries progress)
  simulator_program(${name} -O3)
endforeach()
foreach(name control groups progress)
  simulator_program(${name} -G)
endforeach()
