# On a GPU if there is one, else on the simulator. The seed is fixed so that a failure repeats.
add_test(NAME "course: verify" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${PROJECT_BINARY_DIR}/bin/pmpp course verify --seed 1)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_tests_properties("course: verify" PROPERTIES TIMEOUT 3600 PROCESSORS ${cores})

# With these seeds, a small case fits a wrong explanation, or a right answer has less to do.
foreach(claim IN ITEMS
    "ch04-fix-barrier|a condition that the block shares|11"
    "ch05-dynamic-shared|the size is in floats|4067909472"
    "ch09-fix-bins|only the clearing mended|4067909472"
    "ch10-reduction|leftover elements dropped|12"
    "ch10-reduction|leftover elements dropped|28"
    "ch14-merge-sort|neither run counts its ties|101"
    "ch16-wavefront|the corner of a tile is forgotten|4067909472"
    "ch17-coo|last entry dropped|28"
    "ch17-ell-hybrid|all zeros|549311668")
  string(REPLACE "|" ";" words "${claim}")
  list(POP_FRONT words exercise title seed)
  add_test(NAME "course: ${exercise} with unlucky seed ${seed}" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${PROJECT_BINARY_DIR}/bin/pmpp course verify ${exercise} --only "${title}" --seed ${seed})
  # The exercise's completeness is the other claim.
  set_tests_properties("course: ${exercise} with unlucky seed ${seed}" PROPERTIES
                       PASS_REGULAR_EXPRESSION "2 held, 0 broken")
endforeach()
