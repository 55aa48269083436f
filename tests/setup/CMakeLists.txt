# Each `test_` function of these scripts is one test.
foreach(script launcher installing)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(STRINGS ${path} functions REGEX "^test_")
  list(TRANSFORM functions REPLACE "\\(.*" "")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "^test_|_" " " name ${function})
    add_test(NAME "setup:${name}" COMMAND bash ${path} ${function})
    set_tests_properties("setup:${name}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
      ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  endforeach()
endforeach()
