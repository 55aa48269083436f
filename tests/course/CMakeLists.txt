# On a GPU if there is one, else on the simulator. The seed is fixed so that a failure repeats.
add_test(NAME "course: verify" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${PROJECT_BINARY_DIR}/bin/pmpp course verify --seed 1)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_tests_properties("course: verify" PROPERTIES TIMEOUT 3600 PROCESSORS ${cores})
