add_test(NAME "crosscheck: references agree with NumPy and SciPy"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR}/bin/pmpp)
set_tests_properties("crosscheck: references agree with NumPy and SciPy" PROPERTIES SKIP_RETURN_CODE 77)
